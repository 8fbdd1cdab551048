"""The options that a catalog item asks for when it is ordered."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from compbench.authoring import Company, boolean, choice, text
from compbench.world.tables import Field, Value
from compbench.world.validation import refuse


@dataclass(frozen=True)
class Option:
    field: Field
    surcharges: Mapping[Value, int]
    """What each value adds to the unit price, in cents."""
    radio: bool = False


def _select(name: str, dollars: Mapping[str, int], *, radio: bool = False) -> Option:
    field = choice(name, tuple(dollars), mandatory=True, default=next(iter(dollars)))
    return Option(field, {value: 100 * price for value, price in dollars.items()}, radio)


_radio = partial(_select, radio=True)


def _checkboxes(**dollars: int) -> list[Option]:
    return [Option(boolean(name), {True: 100 * price}) for name, price in dollars.items()]


def _texts(*names: str) -> list[Option]:
    return [Option(text(name), {}) for name in names]


def _free(*values: str) -> Mapping[str, int]:
    return dict.fromkeys(values, 0)


_SYSTEM = _radio("operating_system", _free("Windows", "Linux", "Dual boot"))
_COLOUR = _radio("colour", _free("Black", "Silver", "Blue", "Green"))
_FLASH = _select("storage", {"128 GB": 0, "256 GB": 100, "512 GB": 260})
_DISK = _select("storage", {"256 GB": 0, "512 GB": 90, "1 TB": 210, "2 TB": 400})
_WARRANTY = _select("warranty", {"1 year": 0, "3 years": 30, "5 years": 55})

# Each form has two options of each kind, so that a company can lack one and still show the other.
ORDER_FORMS: Mapping[str, tuple[Option, ...]] = {
    "Laptop": (
        _radio("memory", {"16 GB": 0, "32 GB": 180, "64 GB": 420}),
        _SYSTEM,
        _DISK,
        _select("keyboard_layout", _free("US", "UK", "French", "German", "Japanese", "Spanish")),
        *_checkboxes(carrying_case=35, privacy_filter=45),
        *_texts("extra_software", "computer_name"),
    ),
    "Desktop": (
        _radio("memory", {"16 GB": 0, "32 GB": 150, "64 GB": 360}),
        _SYSTEM,
        _DISK,
        _select("graphics", {"Integrated": 0, "Mid-range card": 320, "Workstation card": 880}),
        *_checkboxes(wireless_card=30, desk_installation=60),
        *_texts("extra_software", "computer_name"),
    ),
    "Phone": (
        _COLOUR,
        _radio("voicemail", {"Standard": 0, "Transcribed": 20, "Switched off": 0}),
        _FLASH,
        _select("data_plan", {"Domestic": 0, "Regional": 60, "Worldwide": 180}),
        *_checkboxes(protective_case=25, spare_charger=20),
        *_texts("engraving", "caller_display"),
    ),
    "Tablet": (
        _radio("connectivity", {"Wi-Fi": 0, "Wi-Fi and cellular": 140}),
        _COLOUR,
        _FLASH,
        _WARRANTY,
        *_checkboxes(stylus=90, keyboard_cover=130),
        *_texts("engraving", "app_bundle"),
    ),
    "Monitor": (
        _radio("mount", {"Desk stand": 0, "Single arm": 70, "Wall bracket": 40}),
        _radio("screen_coating", {"Matte": 0, "Glossy": 0, "Toughened": 50}),
        _select("cable", {"HDMI": 0, "DisplayPort": 0, "USB-C": 15}),
        _WARRANTY,
        *_checkboxes(privacy_filter=65, desk_installation=40),
        *_texts("label_text", "room"),
    ),
    "Headset": (
        _radio("connection", {"USB-A": 0, "USB-C": 0, "Bluetooth": 35}),
        _radio("wearing_style", {"Headband": 0, "Neckband": 10, "Ear hook": 10}),
        _select("ear_cushions", {"Foam": 0, "Fabric": 8, "Leatherette": 12}),
        _WARRANTY,
        *_checkboxes(charging_stand=40, travel_pouch=10),
        *_texts("label_text", "call_queue"),
    ),
    "Dock": (
        _radio("power_supply", {"65 W": 0, "100 W": 25, "180 W": 60}),
        _radio("orientation", {"Flat": 0, "Upright": 12}),
        _select("plug_type", _free("US", "UK", "EU", "Australian", "Japanese")),
        _WARRANTY,
        *_checkboxes(security_lock=20, spare_cable=18),
        *_texts("label_text", "room"),
    ),
    "Furniture": (
        _radio("finish", {"Grey": 0, "Black": 0, "White": 0, "Oak": 45}),
        _radio("delivery_slot", {"Morning": 0, "Afternoon": 0, "Evening": 25}),
        _select("size", {"Medium": 0, "Small": 0, "Large": 55}),
        _WARRANTY,
        *_checkboxes(assembly=50, remove_old_item=30),
        *_texts("room", "label_text"),
    ),
    "Licence": (
        _radio("term", {"1 year": 0, "2 years": 110, "3 years": 200}),
        _radio("platform", {"Desktop": 0, "Browser": 0, "Desktop and mobile": 40}),
        _select("edition", {"Standard": 0, "Professional": 95, "Enterprise": 240}),
        _select("interface_language", _free("English", "French", "German", "Japanese", "Spanish")),
        *_checkboxes(priority_support=60, training_session=120),
        *_texts("project_name", "template_pack"),
    ),
}

OPTION_FIELDS = {option.field.name: option.field for form in ORDER_FORMS.values() for option in form}


def options_of(company: Company, order_form: str | None) -> list[Option]:
    """Those of a form that the company offers."""
    lacking = set(company.settings.get("without_options", ()))
    refuse(f"In {company.key}.toml, options do not exist", lacking - OPTION_FIELDS.keys())
    return [option for option in ORDER_FORMS.get(order_form or "", ()) if option.field.name not in lacking]
