"""The open corpora: from the folder in `$AMR_DATA`, or a pinned, checksummed download."""

import hashlib
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import quote

from fairseq_amr.corpus.files import staged
from fairseq_amr.errors import InputError

HOST = "https://raw.githubusercontent.com"
RETRIES = 2  # a corpus can be hundreds of files

_AMR_WORLD = "flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs"
# AMR-World's copy of the Little Prince dev file is truncated.
_LITTLE_PRINCE = (
    "ReleasedBrainiac/GraphToSequenceNN/70861637088bc38054beeab44a5c478254b5da25"
    "/Datasets/Raw/Der Kleine Prinz AMR"
)
_QALD = "IBM/AMR-annotations/5f1f224f208ce0f2ed2c5487699cde5c5e2139ea/qald-9-amr"
_WISER = "emorynlp/wiser/bea0996b2379a7208891dd67762258a516a7cea0/wiser-dialogue"
_UMR = "umr4nlp/umr-data/3b9cda207a696e637cfa4f2569a8a4c073d53360/english/umr_data"
_WEBNLG = "fuzihaofzh/webnlg-dataset/1c777e22cc3f3f8c50ecd791c72756a53663cea8/webnlg_challenge_2017"
_WEBNLG_CATEGORIES = {  # with the most triples that an entry has
    "Airport": 5,
    "Astronaut": 7,
    "Building": 5,
    "City": 1,
    "ComicsCharacter": 5,
    "Food": 5,
    "Monument": 7,
    "SportsTeam": 5,
    "University": 7,
    "WrittenWork": 5,
}
_BOOKS = {  # with the repository under GITenberg, its commit, and the checksum
    "a-little-princess_146.txt": (
        "A-Little-Princess--13-Being-the-whole-story-of-Sara-Crewe-now-told-for-the-first-time_146",
        "e72f25d1e897cfbe2837196cc9be7fd6b3484e7b",
        "4734a85390c46fe0a08a2cdaacaa716862a7cf0d57990aafb3f8626d19263d9d",
    ),
    "alice-s-adventures-in-wonderland_11-0.txt": (
        "Alice-s-Adventures-in-Wonderland_11",
        "7f18748e114b994d5d9454d5793581bc0b9cf9d7",
        "49a0b2726606e1290ac03a63978fa1dd1bd38a8d805704d98265f393533ea094",
    ),
    "andersen-s-fairy-tales_1597-0.txt": (
        "Andersen-s-Fairy-Tales_1597",
        "7061c8473942cec0e218a97ef9b10e4389a4ab01",
        "694271fa06569b61c5c3041f08cca1d4ff92341ec8a867f6c38b23862edb3adb",
    ),
    "grimms-fairy-tales_2591-0.txt": (
        "Grimms-Fairy-Tales_2591",
        "9991a30953853be9b40751408c3ad0d3af314fb7",
        "3090ed9c87b91509ee59a4d8124cc9f09b80d513c446124059bdb6f214a4481b",
    ),
    "the-happy-prince-and-other-tales_902-0.txt": (
        "The-Happy-Prince-and-Other-Tales_902",
        "3d89e2b69043d48f744ecac0a9b8f91fb53405b1",
        "610dd0f6cc2731f07406ee1acfd62d1255be5008576e6c9fdc22032e4305b54e",
    ),
    "the-secret-garden_113-0.txt": (
        "The-Secret-Garden_113",
        "0031c0badd0d3fc83860c941d2f39d4aa345c51b",
        "8a7aebc835ae37baef0f7b9362ed9fc6372a360e8001f9481c13acf9194cb483",
    ),
    "the-wonderful-wizard-of-oz_55.txt": (
        "The-Wonderful-Wizard-of-Oz_55",
        "d19a4315b7c6f4471de8840a1a81609b34841dff",
        "18274f31ae11aea07ea9b4f707998636c6f75d784c60d7e8fea0b4d5c2d77af6",
    ),
}


class Source(NamedTuple):
    folder: str  # under $AMR_DATA
    remote: str  # repository, commit and folder
    names: list[str]
    sha256: str  # of the files one after another
    first_part: tuple[str, int | None] | None = None  # so many bytes, or all, of another file


def _webnlg_names(split: str) -> list[str]:
    return [
        f"{split}/{size}triples/{stem}_{category}_{split}_challenge.xml"
        for size in range(1, 8)
        for stem in [f"{size}triples" if size > 1 else "1triple_allSolutions"]
        for category, most in _WEBNLG_CATEGORIES.items()
        if size <= most
    ]


SOURCES = {
    "little_prince/train": Source(
        "little-prince",
        _AMR_WORLD,
        ["amr-bank-struct-v1.6-training.txt"],
        "6e1a444c4b0391e879e7749b33d8f9de59de178bf91ff360a4b8f6673370ba73",
    ),
    "little_prince/valid": Source(
        "little-prince",
        _LITTLE_PRINCE,
        ["amr-bank-struct-v1.6-dev.txt"],
        "dce17d3f526ff12fd82ddebc4d05502ef93b7c487b17bc7843dc0fa31878d030",
    ),
    "little_prince/test": Source(
        "little-prince",
        _AMR_WORLD,
        ["amr-bank-struct-v1.6-test.txt"],
        "8cb04dd12d02496f2d3f41c37b90f72e92c29f2e209e4e4f88324bd5b6d7ce01",
    ),
    "bio/train": Source(
        "bio-amr",
        _AMR_WORLD,
        ["amr-release-training-bio.PARTIAL-first838.txt"],
        "0e0b011de6c63ebd6f0355de21c138e44aec94d1ff400804ebe0953702a91cfb",
        first_part=("amr-release-training-bio.txt", 1_047_939),
    ),
    "bio/valid": Source(
        "bio-amr",
        _AMR_WORLD,
        ["amr-release-dev-bio.txt"],
        "979139d60ce736ab03f4a18f1ffbff30bc8779dd98f5eb429eead22d309c8d72",
    ),
    "bio/test": Source(
        "bio-amr",
        _AMR_WORLD,
        ["amr-release-test-bio.txt"],
        "8d1d70602a878e91956078c05cfbdcba98345518a7cc60f4e2b5ace86124c425",
    ),
    "qald9/train": Source(
        "qald9-amr",
        _QALD,
        ["qald-9-amr-train.txt"],
        "dcb39529b456e0b61d375ed2dd3e8ad3a17cee6306fc656bafb825251d9082a8",
    ),
    "qald9/test": Source(
        "qald9-amr",
        _QALD,
        ["qald-9-amr-test.txt"],
        "2bbb9ad6fbda5afd538240465a6bede56f4edf36b1e8e218957de604102d76c8",
    ),
    "wiser": Source(
        "wiser-dialogue",
        _WISER,
        ["amr_dialogue_corpus.penman"],
        "82ad7c6c98bee0ffc584e8adfd500b20a6585923c0a231acf1c003374d4fcfa9",
    ),
    "minecraft": Source(
        "umr-english/minecraft",
        _UMR,
        [f"english_umr-{number:04}.umr" for number in range(232, 576)],
        "6a0a366f449a5f7ec26bf37ae9aa2877f9498e8c0719f5cb007e5aabcedb02ce",
    ),
    "webnlg/train": Source(
        "webnlg/webnlg_challenge_2017",
        _WEBNLG,
        _webnlg_names("train"),
        "d435bba829b77d1825fe32e0aee780bddb54eca8944a929cd1e5be500cc0c518",
    ),
    "webnlg/valid": Source(
        "webnlg/webnlg_challenge_2017",
        _WEBNLG,
        _webnlg_names("dev"),
        "dd19390043ab3a42d1501e09cd9133ded0fd8d70ef093c393f940dd3a33b6c8d",
    ),
    "webnlg/test": Source(
        "webnlg/webnlg_challenge_2017",
        _WEBNLG,
        ["test/testdata_with_lex.xml"],
        "43287905cbfe47697232d569ea6ff072d598282da2ea022bc435ca26b943cd93",
    ),
    **{
        f"gutenberg/{name}": Source(
            "gutenberg",
            f"GITenberg/{repository}/{commit}",
            [name],
            sha256,
            first_part=(name.rpartition("_")[2], None),
        )
        for name, (repository, commit, sha256) in _BOOKS.items()
    },
}


def fetch(source: Source, downloads: Path, host: str = HOST) -> list[Path]:
    """The source's files. They are downloaded, once, only if `$AMR_DATA` is not set."""
    local = os.environ.get("AMR_DATA")
    paths = [Path(local or downloads, source.folder, name) for name in source.names]
    for name, path in zip(source.names, paths, strict=True):
        if path.is_file():
            continue
        if local:
            raise InputError("not found; unset AMR_DATA to download it", str(path))
        whole, size = source.first_part or (name, None)
        _download(f"{host}/{quote(f'{source.remote}/{whole}')}", size, path)

    if hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest() != source.sha256:
        where = os.path.commonpath(paths)
        if not local:
            for path in paths:
                path.unlink()
            raise InputError("the download has the wrong checksum, and was deleted", where)
        print(f"{where}: not the pinned release, so scores may not be comparable", file=sys.stderr)
    return paths


def _download(url: str, size: int | None, path: Path) -> None:
    """pooch gets no checksum, since ours cover several files or the first `size` bytes of one."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    print(f"downloading {url}", file=sys.stderr)
    try:
        with TemporaryDirectory() as folder, staged(path) as draft:
            remote = pooch.create(
                folder, "", registry={"file": None}, urls={"file": url}, retry_if_failed=RETRIES
            )
            draft.write_bytes(Path(remote.fetch("file")).read_bytes()[:size])
    except OSError as error:
        cause = f"cannot be downloaded ({error}); set AMR_DATA to a folder that holds the corpora"
        raise InputError(cause, url) from None
