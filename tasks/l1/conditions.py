"""Drawing filter conditions that real rows meet."""

from collections.abc import Collection

from compbench.work.scene import Scene
from compbench.world.query import Condition, Op
from compbench.world.schema import Kind

_COMPARISONS = (Op.BELOW, Op.ABOVE, Op.AT_MOST, Op.AT_LEAST)


def draw_condition(scene: Scene, table: str, ids: Collection[int], avoid: Collection[str]) -> Condition:
    """A condition on a field that is not avoided, with a value taken from one of those rows."""
    dice, world = scene.dice, scene.world
    while True:
        field = dice.choice(list(world.tables[table].fields.values()))
        if field.name in avoid or field.unique or field.serial or field.kind is Kind.PARAGRAPH:
            continue
        value = world.show(field, world.get(table, dice.choice(sorted(ids)))[field.name])
        if not value:
            if dice.chance(0.4):
                return Condition(field.name, Op.EMPTY)
            continue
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
