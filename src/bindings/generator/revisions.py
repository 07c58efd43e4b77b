"""Keeps the C interface such that a program built with an earlier header runs with a later library."""

from model import FROZEN, Api, ApiError, Function, Type


def signature_of(function: Function) -> tuple[list[str], str]:
    return [each.type for each in function.parameters], function.result.type if function.result else ""


def breach_in(old: Type, new: Type | None) -> str:
    if new is None or (old.kind, old.element, old.count) != (new.kind, new.element, new.count):
        return "has gone"
    before = [(member.name, member.type) for member in old.members]
    after = [(member.name, member.type) for member in new.members]
    if old.kind == "callback" or old.name in FROZEN:
        return "" if [each for _, each in before] == [each for _, each in after] else "may not change"
    # A record may gain fields anywhere. Enumerators and alternatives are numbered by their places.
    kept = [each for each in after if each in before] if old.kind == "record" else after[:len(before)]
    return "" if kept == before else "has lost, moved or changed a member"


def carry_on(old: Api, new: Api) -> None:
    """Numbers the new API's revision, and marks each member with the one that brought it."""
    breaches = [f"{name} {breach}" for name, held in old.types.items()
                if (breach := breach_in(held, new.types.get(name)))]
    signatures = {function.c_name: signature_of(function) for function in new.functions}
    breaches += [f"{function.c_name} has gone or changed; add an overload instead" for function in old.functions
                 if signatures.get(function.c_name) != signature_of(function)]
    if breaches:
        raise ApiError("this would break programs that use the C interface:\n  " + "\n  ".join(breaches))

    new.revision = old.revision
    for held in new.of_kind("record", "variant"):
        if held.name not in old.types:
            continue
        known = {member.name: member.since for member in old.types[held.name].members}
        for member in held.members:
            member.since = known.get(member.name, old.revision + 1)
            new.revision = max(new.revision, member.since)
