# `fairseq-amr serve` on the CPU. docs/serving.md says how to run it.

FROM python:3.11-slim AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/venv/bin:$PATH
# torch comes first and from its own index, since PyPI's brings gigabytes of CUDA.
RUN python -m venv /opt/venv \
    && pip install --index-url https://download.pytorch.org/whl/cpu torch==2.13.0
WORKDIR /src
COPY . .
# hadolint ignore=DL3013
RUN pip install ".[serve,pretrained,parquet]"

FROM python:3.11-slim
# Root owns the code, so the server can write only to /cache and /tmp.
COPY --from=build /opt/venv /opt/venv
RUN useradd --uid 10001 --no-create-home --home-dir /cache amr \
    && install -d -o amr /cache
USER 10001
ENV PATH=/opt/venv/bin:$PATH HF_HOME=/cache/huggingface HF_HUB_DISABLE_TELEMETRY=1
# For the base models of `best` and the parser, which are downloaded on first use.
VOLUME /cache
EXPOSE 8000
HEALTHCHECK --start-period=5m \
    CMD ["python", "-c", "from http.client import HTTPConnection as C; c = C('127.0.0.1', 8000); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
# A container has to listen on all of its addresses, so --host-name keeps other sites' scripts out.
ENTRYPOINT ["fairseq-amr", "serve", "--host", "0.0.0.0", "--host-name", "localhost"]
