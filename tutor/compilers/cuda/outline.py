"""The top-level declarations of a CUDA file, found without parsing C++."""

import re
from dataclasses import dataclass, replace

_NOT_CODE = re.compile(
    r"""//(?:\\\n|[^\n])*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'|^[ \t]*\#(?:\\\n|[^\n])*""",
    re.DOTALL | re.MULTILINE,
)
_FOR_DEVICE = re.compile(r"\b__(?:global|device|constant|shared|managed)__\b")
_OPENS_SCOPE = re.compile(r"\s*(?:(?:inline\s+)?namespace\b[\w\s:]*|extern\s*)$")
_ATTRIBUTE = re.compile(
    r"\b(?:__launch_bounds__|__align__|alignas|__maxnreg__|__attribute__)\s*\((?:[^()]|\([^()]*\))*\)"
)
_CLASS = re.compile(r"(?:template\s*<[^{]*>\s*|typedef\s+)?(?:struct|class|union)\b[^(=]*$")
_PROTOTYPE = re.compile(r"(?!static_assert|typedef|using)[^=(]*\(\s*(?!\*)[^{]*\)[\w\s]*;")
_ACCESS = re.compile(r"^(?:\s*(?:public|private|protected)\s*:)+")
# As after x{1} in `Point() : x{1}, y{2} {}`.
_MORE_INITIALISERS = re.compile(r"\s*[,{]")


def blank(text: str) -> str:
    """As many characters and lines, so that positions keep their meaning."""
    return re.sub(r"[^\n]", " ", text)


def code_only(text: str) -> str:
    return _NOT_CODE.sub(lambda found: blank(found[0]), text)


def _balanced_code(text: str) -> str:
    """Without `#if 0`, and with only the first of several branches that each open or close a brace."""
    code, opened = code_only(text), list[tuple[int, str]]()
    for found in _NOT_CODE.finditer(text):
        if not (directive := re.match(r"\s*#\s*(if|el|endif)(\s+0\s*(?://.*)?$)?", found[0])):
            continue
        kind = "never" if directive[2] else directive[1]
        if directive[1] != "if" and opened:
            start, ended = opened.pop()
            branch = code[start : found.start()]
            if ended == "never" or (ended == "el" and branch.count("{") != branch.count("}")):
                code = code[:start] + blank(branch) + code[found.start() :]
            kind = "if" if ended == "never" else kind
        if directive[1] != "endif":
            opened.append((found.end(), kind))
    return code


@dataclass(frozen=True)
class Declaration:
    start: int
    end: int
    lines: range
    # Without comments, strings and preprocessor lines.
    code: str
    is_member: bool = False

    @property
    def head(self) -> str:
        return _ATTRIBUTE.sub(" ", self.code.partition("{")[0])

    @property
    def for_device(self) -> bool:
        return bool(_FOR_DEVICE.search(self.code))

    @property
    def is_kernel(self) -> bool:
        return "__global__" in self.head and "{" in self.code

    @property
    def is_function(self) -> bool:
        head = re.sub(r"template\s*<[^>]*>|operator\s*\W+?(?=\()", "", self.head)
        return "(" in head.partition("=")[0] and self.code.endswith("}")

    @property
    def name(self) -> str:
        head = re.sub(r"template\s*<[^>]*>", "", self.head)
        found = re.search(r"(\w+)\s*(?:<[^(]*>)?\s*(?:[(=;\[]|:(?!:)|$)", head)
        return found[1] if found else ""

    @property
    def parameters(self) -> list[str]:
        inside = self.head.partition("(")[2].rpartition(")")[0]
        parts = [" ".join(part.split()) for part in re.split(r",(?![^<(]*[>)])", inside)]
        return [] if parts in ([""], ["void"]) else parts


def declarations(text: str) -> list[Declaration]:
    return _between(_balanced_code(text), 0, len(text))


def member_functions(text: str) -> list[Declaration]:
    """Of the classes at the top level, whether defined there or only declared."""
    code = _balanced_code(text)
    classes = (
        found for found in _between(code, 0, len(code)) if _CLASS.match(found.head) and "{" in found.code
    )
    return [
        replace(member, is_member=True)
        for found in classes
        for member in _between(
            code, found.start + found.code.index("{") + 1, found.start + found.code.rfind("}")
        )
        if member.is_function or _PROTOTYPE.fullmatch(member.head)
    ]


def _between(code: str, start: int, end: int) -> list[Declaration]:
    found, depth = [], 0
    for mark in re.compile(r"[{};]").finditer(code, start, end):
        at = mark.end()
        if depth == 0 and (mark[0] == "}" or (mark[0] == "{" and _OPENS_SCOPE.match(code[start : at - 1]))):
            start = at  # the edge of a namespace, or of extern "C"
            continue
        depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
        if depth or mark[0] == "{":
            continue
        if _MORE_INITIALISERS.match(code, at) and mark[0] == "}":
            continue
        begin = at - len(_ACCESS.sub("", code[start:at]).lstrip())
        lines = range(code.count("\n", 0, begin) + 1, code.count("\n", 0, at) + 2)
        declaration = Declaration(begin, at, lines, code[begin:at])
        if mark[0] == ";" or declaration.is_function:
            found.append(declaration)
            start = at
    return found


def without(text: str, declaration: Declaration) -> str:
    """Blank it out, keeping its preprocessor lines: an #if inside may end outside."""
    kept = re.sub(
        r"(?m)^(?![ \t]*#(?!\s*pragma)).+$",
        lambda line: blank(line[0]),
        text[declaration.start : declaration.end],
    )
    return text[: declaration.start] + kept + text[declaration.end :]
