"""What `learn course verify` prints."""

from collections.abc import Iterable

from grader.authoring.verify import Proof
from grader.i18n import _
from grader.reports.terminal import console, hanging, prose

_SAFE_TIME_SHARE = 0.2


def show_proofs(stream: Iterable[Proof]) -> bool:
    """Print each proof as it comes, then the totals. True if the course is proven."""
    screen, proofs = console(), []
    for proof in stream:
        proofs.append(proof)
        mark, colour = ("✗", "red") if proof.problems else ("✓", "green")
        screen.print(prose(f"{mark} {proof.exercise}", colour))
        for problem in proof.problems:
            screen.print(hanging("  - ", prose(problem)))
        if proof.time_share > _SAFE_TIME_SHARE:
            advice = _(
                "The solution uses over a fifth of its time. Raise `seconds` under `[limits]`."
            )
            screen.print(hanging("  ! ", prose(advice, "yellow")))
    totals = _(
        "Exercises proven: {proven}/{total}. Mutants caught: {caught}/{mutants}, and {waived} "
        "waived. The slowest solution uses {share:.0%} of its time limit."
    ).format(
        proven=sum(not proof.problems for proof in proofs),
        total=len(proofs),
        caught=sum(proof.caught for proof in proofs),
        mutants=sum(proof.mutants for proof in proofs),
        waived=sum(proof.waived for proof in proofs),
        share=max((proof.time_share for proof in proofs), default=0),
    )
    screen.print(prose("\n" + totals))
    return not any(proof.problems for proof in proofs)
