"""Drawing filter conditions that real rows meet."""

from collections.abc import Collection, Mapping, Sequence

from compbench.authoring import Condition, Field, Kind, Op, Scene, where

_COMPARISONS = (Op.BELOW, Op.ABOVE, Op.AT_MOST, Op.AT_LEAST)
_DRAWS = 30


def draw_condition(scene: Scene, table: str, ids: Collection[int], avoid: Collection[str]) -> Condition:
    """A condition on a field that is not avoided, with a value taken from one of those rows."""
    shared = [field for field in scene.tables[table].fields.values() if not (field.unique or field.serial)]
    fields = [field for field in shared if field.name not in avoid and field.kind is not Kind.PARAGRAPH]
    return condition_on(scene, table, scene.dice.choice(fields), ids)


def condition_on(scene: Scene, table: str, field: Field, ids: Collection[int]) -> Condition:
    dice = scene.dice
    # A second look makes empty values rarer in filters than they are in the records.
    shown = (scene.get(table, id, field.name)[field.name] for id in dice.choices(sorted(ids), k=2))
    if not (value := next(filter(None, shown), "")):
        return Condition(field.name, Op.EMPTY)
    match field.kind:
        case Kind.CHOICE | Kind.REFERENCE:
            return Condition(field.name, dice.weighted({Op.IS: 4, Op.IS_NOT: 1}), value)
        case Kind.BOOLEAN:
            return Condition(field.name, Op.IS, value)
        case Kind.INTEGER | Kind.MONEY:
            return Condition(field.name, dice.choice(_COMPARISONS), value)
        case Kind.DATE | Kind.MOMENT:
            return Condition(field.name, dice.choice(_COMPARISONS), value[:10])
    if words := [word for word in value.split() if word.isalpha() and len(word) > 4]:
        return Condition(field.name, Op.CONTAINS, dice.choice(words))
    return Condition(field.name, Op.FILLED)


def draw_conditions(
    scene: Scene, table: str, count: int, every: bool, given: Sequence[Condition] = ()
) -> list[Condition]:
    """More conditions, or none if luck runs out. Each matters: it alone makes some row a near miss."""
    everything = scene.ids(where(table))

    def settled_by(condition: Condition) -> set[int]:
        """A condition rules rows out under AND, and rules them in under OR."""
        met = scene.ids(where(table, condition))
        return everything - met if every else met

    settled, drawn = {condition: settled_by(condition) for condition in given}, list[Condition]()
    if not (rest := everything.difference(*settled.values())) or not _each_matters(settled):
        return []
    for _ in range(_DRAWS):
        condition = draw_condition(scene, table, rest, avoid={other.field for other in settled})
        trial = {**settled, condition: settled_by(condition)}
        left = rest - trial[condition]
        if _each_matters(trial) and 2 ** (count - len(drawn)) <= len(left) <= 0.97 * len(rest):
            settled, rest, drawn = trial, left, [*drawn, condition]
        if len(drawn) == count:
            return drawn
    return []


def _each_matters(settled: Mapping[Condition, set[int]]) -> bool:
    return all(settled[one].difference(*(settled[it] for it in settled if it != one)) for one in settled)
