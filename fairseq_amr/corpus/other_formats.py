"""Files that people take for tables, and what to do with each. They are known by their start."""

import re

from fairseq_amr.corpus.files import encoding_fault
from fairseq_amr.errors import InputError

WORKBOOKS = {  # as `open_text` decodes them
    "PK\x03\x04": "an .xlsx, .ods or .numbers workbook",
    "\udcd0\udccf\x11": "an .xls workbook",
}
_ADVICE = {
    **{start: f'{kind}; save the sheet as "CSV UTF-8"' for start, kind in WORKBOOKS.items()},
    "ARROW1\0|\udcff{4}": "an Arrow file; write it again with to_parquet() or to_csv()",
    "\x1f\udc8b": "gzipped; unpack it, or give it a name that ends in .gz",
    "PAR1\x15": "Parquet, which has to be given as a file and not as text",
    r"version \S+git-lfs": "a Git LFS pointer in place of the data; fetch that with `git lfs pull`",
}


def refuse_other_formats(opening: str, source: str) -> None:
    """Raise InputError, once for the file, where every line of it would be an error."""
    for start, advice in _ADVICE.items():
        if re.match(start, opening):
            raise InputError(f"this is {advice}", source)
    is_utf_16 = opening.startswith(("\udcff\udcfe", "\udcfe\udcff")) or "\0" in opening[:2]
    if is_utf_16 and (fault := encoding_fault(opening, source, 1)):
        raise fault
