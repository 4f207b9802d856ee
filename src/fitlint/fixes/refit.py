"""FL101: the object that prepares the training rows is only applied to the held-out ones."""

import ast

from fitlint.fixes import flow, objects, twins
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import method_of, names_in, receiver_of, same
from fitlint.fixes.program import Program
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.data import Fit
from fitlint.lineage.operations import Learning
from fitlint.lineage.places import compatible
from fitlint.rules.holdouts import Holdout
from fitlint.rules.leaks import Leak

HELPER_HAS_OTHER_CALLERS = (
    "this code also runs for other rows; fit outside it, and pass the fitted object in"
)


def repair(program: Program, editor: Editor, leak: Leak) -> str:
    call = program.outline.call_at(leak.fit.place.site)
    if not _earlier_fits(program, leak.fit):
        return _fit_on_training_first(program, editor, call, leak)
    # An earlier refit, say on the validation rows, must go too, or this call would use its fit.
    refits = _refits_up_to(program, call, leak.holdout)
    for refit in refits:
        _stop_fitting(program, editor, refit)
    if method_of(call) == "fit_transform":
        return "call `transform`, which keeps the training fit"
    return "remove this fit, which keeps the training one"


def _stop_fitting(program: Program, editor: Editor, call: ast.Call) -> None:
    program.need_transform(editor, program.fits_of(call))
    if method_of(call) == "fit_transform":
        objects.turn_into_transform(program.outline, editor, call)
    elif method_of(call) in objects.FIT_ONLY:
        objects.drop_fit(program.outline, editor, call)
    else:
        raise Withheld("the call is neither `fit` nor `fit_transform`")


def _earlier_fits(program: Program, fit: Fit) -> list[Fit]:
    """Of the same object, latest first."""
    return [
        other
        for other in reversed(program.fits[: program.fits.index(fit)])
        if other.estimator is fit.estimator
        and compatible(other.place.conditions, fit.place.conditions)
    ]


def _refits_up_to(program: Program, call: ast.Call, holdout: Holdout) -> list[ast.Call]:
    calls = [call]
    for each in calls:
        for fit in program.fits_of(each):
            if fit.operation.learning is Learning.NOTHING:
                continue
            for earlier in _check_refit(program, each, fit, holdout):
                if earlier not in calls:
                    calls.append(earlier)
    return calls


def _check_refit(program: Program, call: ast.Call, fit: Fit, holdout: Holdout) -> list[ast.Call]:
    """Makes sure that the right fit would be in force, and returns the refits in its way."""
    outline = program.outline
    if fit.rows.overlaps(holdout.training):
        raise Withheld(HELPER_HAS_OTHER_CALLERS)
    earlier = _earlier_fits(program, fit)
    on_training = [each for each in earlier if each.rows.overlaps(holdout.training)]
    training = need(on_training, HELPER_HAS_OTHER_CALLERS)[0]
    if not training.place.conditions <= fit.place.conditions:
        raise Withheld("the fit on the training rows does not happen on every path to here")

    training_call = outline.call_at(training.place.site)
    learned, given = objects.features_of(training_call), objects.features_of(call)
    first, second = outline.statement_of(training_call), outline.statement_of(call)
    position = earlier.index(training)
    previous = earlier[position + 1 : position + 2]
    is_reused = any(
        each in on_training and not _repeats(program, each, training) for each in previous
    )
    if (
        not twins.may_be_twins(program, training, fit)
        or not twins.pick_alike(outline, learned, given)
        or any(loop not in second.loops for loop in first.loops)
        or (is_reused and not twins.names_its_columns(training, learned, given))
    ):
        raise Withheld(
            f"`{fit.label}` holds the fit from {outline.where(first)}, which may be of other "
            "columns; keep one object for each"
        )
    twins.need_same_labels(outline, learned, given)
    return [outline.call_at(each.place.site) for each in earlier[:position]]


def _repeats(program: Program, first: Fit, second: Fit) -> bool:
    """Whether two fits are given the same thing, as `fit(X)` and then `fit_transform(X)` are."""
    calls = [program.outline.find_call(fit.place.site) for fit in (first, second)]
    if not (calls[0] and calls[1] and calls[0].args and calls[1].args) or calls[0] is calls[1]:
        return False
    return first.input == second.input and same(calls[0].args[0], calls[1].args[0])


def _fit_on_training_first(program: Program, editor: Editor, call: ast.Call, leak: Leak) -> str:
    """The held-out rows come first, so the fit on the training rows has to be brought forward."""
    outline, fit, holdout = program.outline, leak.fit, leak.holdout
    fits = program.fits_of(call)
    need(all(each.place == fit.place for each in fits), HELPER_HAS_OTHER_CALLERS)
    later = [each for each in program.fits if each.estimator is fit.estimator and each is not fit]
    uses = [e.place for e in program.applications(fit) if e.input.rows.overlaps(holdout.training)]
    if not uses and len(later) == 1 and twins.is_on_training_rows(later[0], holdout):
        uses = [later[0].place]
    need(len(uses) == 1, "it is not clear which training rows to fit on")

    use = outline.call_at(uses[0].site)
    rows = objects.features_of(use)
    here, there = outline.statement_of(call), outline.statement_of(use)
    need(here.block is there.block, "the training rows are prepared in another block")
    is_alike = twins.pick_alike(outline, rows, objects.features_of(call))
    need(is_alike, "the training rows are prepared differently")
    need(here is there or not names_in(rows) & here.binds, "the training rows are not ready yet")
    flow.need_unchanged(outline, names_in(rows), here, there)

    program.need_transform(editor, fits)
    receiver = receiver_of(call)
    arguments = twins.training_arguments(program, leak, call, rows, here)
    if method_of(call) in objects.FIT_ONLY:
        editor.replace(call, f"{outline.text(call.func)}({arguments})")
    else:
        need(not isinstance(receiver, ast.Call), "the transformer has no name")
        editor.insert_before(here, [f"{outline.text(receiver)}.fit({arguments})"])
        _stop_fitting(program, editor, call)
        if method_of(use) == "fit_transform":
            objects.turn_into_transform(outline, editor, use)
    return "fit on the training rows, and only transform the held-out ones"
