"""Runs the US Census Bureau's X-13ARIMA-SEATS on one series."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from joulecast.data.series import Floats
from joulecast.errors import Problem, UserError
from joulecast.fingerprint import file_hash
from joulecast.models.base import CannotFit

SETTING = "JOULECAST_X13"
PROGRAM_NAMES = ("x13as_ascii", "x13as", "x13as_html", "x13ashtml")
TIMEOUT_SECONDS = 60
_OR_STL = "or write `decompose: stl`, which needs no program."

# The airline model only extends the series and finds its outliers. A search for a better one takes
# several times as long.
_SPEC = """\
series {{ start = {year}.{season} period = {per_year} data = (
{data}
) }}
arima {{ model = (0 1 1)(0 1 1) }}
estimate {{ maxiter = 5000 }}
outlier {{ types = (ao ls) }}
forecast {{ maxlead = {per_year} }}
x11 {{ mode = add appendfcst = yes save = (d10 d12) }}
"""


def program() -> str:
    """Only the environment names the program: a spec must never choose what is run."""
    stated = os.environ.get(SETTING)
    for name in [stated] if stated else PROGRAM_NAMES:
        if found := shutil.which(name):
            return str(Path(found).absolute())
    what = f"{SETTING} is '{stated}', which is not a program." if stated else "X-13 is not on PATH."
    fix = f"Install it with `conda install -c conda-forge x13as`, set {SETTING} to its path, {_OR_STL}"
    raise UserError(Problem(what, fix, ("decompose",)))


@cache
def build_of(path: str) -> str:
    return file_hash(Path(path))


def trend_and_seasonal(values: Floats, start: int, per_year: int) -> tuple[Floats, Floats]:
    """Additive parts of values without gaps. The seasonal part runs one year past them."""
    # X-13 writes fixed-width numbers and cuts lines at 132 characters, so it gets small ones, one a line.
    centre, unit = values.mean(), values.std() / 10 or 1e-6
    # It also refuses a series that its model fits exactly, such as a line, hence noise in the last digits.
    scaled = 100 + (values - centre) / unit + np.random.default_rng(0).normal(0, 1e-5, len(values))
    year, season = divmod(start, per_year)
    data = "\n".join(f"{value:.8f}" for value in scaled)
    with TemporaryDirectory(prefix="joulecast-x13-") as name:
        folder = Path(name)
        (folder / "series.spc").write_text(
            _SPEC.format(year=year, season=season + 1, per_year=per_year, data=data)
        )
        said = _run(folder)
        trend = _table(folder / "series.d12", len(values), said)
        seasonal = _table(folder / "series.d10", len(values) + per_year, said)
    return (trend - 100) * unit + centre, seasonal * unit


def _run(folder: Path) -> str:
    try:
        done = subprocess.run(
            [program(), "series", "-n"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise _broken(f"did not finish within {TIMEOUT_SECONDS} seconds") from None
    except OSError as error:
        raise _broken(f"could not be started ({error.strerror})") from None
    # The text build writes series.err and the HTML build series_err.html. Both exit with 0 after an error.
    log = "".join(path.read_text("latin-1") for path in sorted(folder.glob("series?err*")))
    if error_text := re.search(r"ERROR:(.*?)(?:\n\s*\n|\Z)", re.sub(r"<[^>]*>|&nbsp;", "", log), re.DOTALL):
        raise CannotFit(f"X-13 refused this series: {' '.join(error_text[1].split())} Try `decompose: stl`.")
    return " ".join([f"exit status {done.returncode}", *done.stderr.decode("latin-1").split()])[:300]


def _table(path: Path, length: int, said: str) -> Floats:
    try:
        values = np.array([float(line.split()[1]) for line in path.read_text().splitlines()[2:]])
    except (OSError, ValueError, IndexError):
        values = np.empty(0)
    if len(values) < length or not np.isfinite(values).all():
        raise _broken(f"wrote no usable output ({said})")
    return values[:length]


def _broken(what: str) -> UserError:
    """A fault of the program is no property of the data, so it is never cached as a model's failure."""
    return UserError(
        Problem(f"X-13 ({program()}) {what}.", f"Reinstall it, point {SETTING} at another, {_OR_STL}")
    )
