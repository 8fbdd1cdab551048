"""The codes that several tables or tasks have, as patterns for `Dice.code`."""

ASSET_TAG = "HW-######"
BADGE = "B#####"
COST_CENTRE = "CC-####"
EMPLOYEE_NUMBER = "E######"
HANDOVER_CODE = "HO-@@###"
SERIAL_NUMBER = "@@#@####@#"
VENDOR_CASE = "VC-#######"
