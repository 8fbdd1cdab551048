"""The company's vans, and their bookings at a garage."""

import compbench.authoring as cb

GARAGES = ("Ace Motors", "Bridge Street Garage", "Northside Autos")
GARAGE = cb.choice("garage", GARAGES, mandatory=True)
ACCOUNT = cb.text("account", mandatory=True)

VAN_FIELDS = [
    cb.text("plate", mandatory=True, unique=True),
    cb.choice("state", ("On the road", "Booked in"), default="On the road", locked=True),
    cb.reference("depot", "location"),
    cb.integer("miles", label="Miles since service"),
]
VAN = cb.Table("van", "Van", "Vans", VAN_FIELDS, title="plate")

BOOKING_FIELDS = [cb.number("SRV"), cb.reference("van", "van"), GARAGE, ACCOUNT]
BOOKING = cb.Table("booking", "Booking", "Bookings", BOOKING_FIELDS, listed_under=["van"])


def book_service(records: cb.Records, van: cb.Record, garage: str, account: str) -> cb.Record:
    records.update(van, state="Booked in")
    return records.create("booking", van=van, garage=garage, account=account)


BOOK_SERVICE = cb.Action(
    "book_service",
    cb.where("van", state="On the road"),
    book_service,
    "Book a van in at a garage, and charge the service to an account.",
    done="booked in",
    arguments=[GARAGE, ACCOUNT],
    phrase="book {record} in",
    undo="cancel_booking",
)


def cancel_booking(records: cb.Records, booking: cb.Record) -> cb.Record:
    van = cb.Record("van", booking["van"])
    records.update(van, state="On the road")
    records.delete(booking)
    return van


CANCEL_BOOKING = cb.Action(
    "cancel_booking", cb.where("booking"), cancel_booking, "Call a service off.", done="cancelled"
)


def populate(filler: cb.Filler) -> None:
    dice, depots = filler.dice("van"), filler["location"]
    for plate in sorted({dice.code("@@## @@@") for _ in range(80)}):
        filler.add("van", [{"plate": plate, "depot": dice.choice(depots), "miles": dice.randrange(8000)}])
    for van in dice.sample(filler["van"], 10):
        van["state"] = "Booked in"
        filler.add("booking", [{"van": van, "garage": dice.choice(GARAGES), "account": dice.code("FL-####")}])


DOMAIN = cb.Domain(
    "Fleet",
    [VAN, BOOKING],
    actions=[BOOK_SERVICE, CANCEL_BOOKING],
    grants={"van": ["update", "annotate"]},
    menu={"van": {"Booked in": cb.where("van", state="Booked in")}},
    populate=populate,
)
