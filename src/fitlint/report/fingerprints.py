"""The identities by which code hosts follow a finding from one commit to the next."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256

from fitlint.diagnostics import Diagnostic
from fitlint.report.wording import repository_path


def fingerprinted(diagnostics: Iterable[Diagnostic]) -> Iterator[tuple[Diagnostic, str]]:
    """Each with a fingerprint of its own, because hosts merge findings that share one."""
    seen: Counter[str] = Counter()
    for diagnostic in diagnostics:
        path = repository_path(diagnostic.primary.span)
        identity = f"{path}\n{diagnostic.code}\n{diagnostic.fingerprint}"
        seen[identity] += 1
        yield diagnostic, sha256(f"{identity}\n{seen[identity]}".encode()).hexdigest()[:32]
