"""The worker's way into the inspector: plain data in, plain data out."""

from collections.abc import Callable
from importlib import import_module

import msgspec

from tutor.checks.answer import Answer, NotWritten
from tutor.checks.judge import is_starter
from tutor.errors import UsageError
from tutor.inspector.model import Inspection, Refusal, Request
from tutor.verdict import Unsupported

_UNTOUCHED = "The file is still the starter."


def perform(
    request: object, answer: Answer, report_progress: Callable[[object], None]
) -> Inspection | Refusal:
    asked = msgspec.convert(request, Request)
    untouched = asked.exercise and is_starter(asked.exercise, answer)
    if untouched and asked.language != "cuda":
        raise NotWritten(_UNTOUCHED)
    try:
        inspection: Inspection = import_module(f"tutor.inspector.building.{asked.language}").inspect(
            asked, answer
        )
    except UsageError as error:
        return Refusal(str(error))
    except ModuleNotFoundError as error:
        raise Unsupported(
            f"Compiling this needs the package {error.name}, which is not installed. `gpututor doctor` says more."
        ) from error
    # Some starters are whole kernels to improve, and the lesson asks what they compile to.
    if untouched and not any("st.global" in row.text for row in inspection.kernels[0].listings["ptx"]):
        raise NotWritten(_UNTOUCHED)
    return inspection
