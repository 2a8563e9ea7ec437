"""Values that rules write: tables of known wordings, and their agreement with the matcher."""

import calendar

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.graphs import parse

import fairseq_amr
from fairseq_amr.english.numbers import in_words, ordinal_in_words
from fairseq_amr.english.numerals import Form, numerals_in
from fairseq_amr.english.sentence import Words
from fairseq_amr.graph.literals import Literal, literals, nationality
from fairseq_amr.grounding.report import report_on


def date(fields):
    return f"(d / date-entity {fields})"


def quantity(kind, number, unit, tag=""):
    return f"(q{tag} / {kind}-quantity :quant {number} :unit (u{tag} / {unit}))"


def scaled(kind, number, scale):
    return f"(q / {kind}-quantity :quant {number} :scale (z / {scale}))"


def percent(number, tag=""):
    return f"(p{tag} / percentage-entity :value {number})"


def pair(concept, first, second):
    return f"(r / {concept} :op1 {first} :op2 {second})"


def period(concept, first, second):
    return pair(concept, f"(d / date-entity {first})", f"(e / date-entity {second})")


def wordings(graph):
    return [literal.wordings for literal in literals(parse(graph)).values()]


# Each row has a graph, the wording to generate, and some of the others.
IN_CONTEXT = [
    ("(b / box :quant (a / about :op1 12000))", "12,000", []),
    ("(r / room :mod 4021)", "4021", []),
    ("(e / equal-01 :ARG2 2,020)", "2,020", []),
    ("(e / equal-01 :ARG2 2020)", "2020", []),
    ("(r / ring-01 :frequency 2)", "twice", ["two times"]),
]
KNOWN = [
    ("(b / box :quant 3)", "three", ["3"]),
    ("(b / box :quant 42)", "42", ["forty-two"]),
    ("(b / box :quant 1500)", "1,500", ["1500", "one thousand five hundred"]),
    ("(b / box :quant 3,000,000)", "3 million", ["3,000,000"]),
    ("(b / box :quant 100)", "100", ["one hundred", "a hundred"]),
    ("(b / box :quant 2500000)", "2.5 million", ["2,500,000"]),
    ("(b / box :quant 1234567)", "1,234,567", ["1234567"]),
    ("(b / box :quant 0.250)", "0.250", []),
    ('(b / box :quant "2/3")', "two-thirds", ["2/3"]),
    ("(m / multiple :op1 10000)", "tens of thousands", []),
    (date(":year 2020 :month 6 :day 15"), "June 15, 2020", ["15 June 2020", "15th of June, 2020"]),
    (date(":month 2 :day 29"), "February 29", ["29 February", "Feb. 29", "February 29th"]),
    (date(":month 08 :year 1975"), "August 1975", []),
    (date(":day 22"), "22nd", ["twenty-second"]),
    (date(":weekday (w / friday) :month 6 :day 6"), "Friday, June 6", ["Friday 6 June"]),
    (date(":weekday (w / friday) :day 13"), "Friday the 13th", []),
    (date(":weekday (w / sunday) :dayperiod (m / morning)"), "Sunday morning", []),
    (date(":month 6 :day 6 :dayperiod (n / night)"), "night of June 6", []),
    (date(":year 1812 :season (w / winter)"), "winter of 1812", ["winter 1812"]),
    (date(":year 2024 :quarter 3"), "third quarter of 2024", ["Q3 2024"]),
    (date(":decade 1990"), "1990s", ["nineties", "90s"]),
    (date(":century 21"), "21st century", ["twenty-first century"]),
    (date(':century 5 :era "BC"'), "5th century BC", []),
    (date(':year 79 :era "AD"'), "AD 79", ["79 AD"]),
    (date(":year 2023 :year2 2024"), "2023-24", ["2023-2024", "2023/24"]),
    (date(":year 1999 :year2 2000"), "1999-2000", []),
    (date(':time "16:00"'), "4 p.m.", ["4 pm", "4pm", "16:00", "four o'clock"]),
    (date(':time "12:00"'), "noon", ["12 p.m."]),
    (date(':time "0:00"'), "midnight", ["12 a.m."]),
    (date(':time "00:30"'), "0:30", ["12:30 a.m."]),
    (date(':time "9:30"'), "9:30", ["9:30 a.m.", "half past nine"]),
    (date(':time "10:00" :dayperiod (n / night)'), "ten at night", ["ten o'clock at night"]),
    (date(':time "4:00" :timezone "GMT"'), "04:00 GMT", ["4 a.m. GMT"]),
    (date(':time "15:00" :timezone "Eastern"'), "3 p.m. Eastern", []),
    (date(':time "20:00" :month 11 :day 5'), "8 p.m. on November 5", ["November 5 at 8 p.m."]),
    (percent(2), "2 percent", ["2%", "2 per cent", "two percent"]),
    (percent(-0.5), "-0.5 percent", ["-0.5%"]),
    (quantity("monetary", 7500000000, "dollar"), "$7.5 billion", ["7.5 billion dollars"]),
    (quantity("monetary", 4.5, "euro"), "€4.50", ["4.5 euros"]),
    (quantity("monetary", -20, "pound"), "-£20", []),
    (quantity("monetary", 12, "penny"), "12 pence", []),
    (quantity("monetary", 500, "yen"), "500 yen", []),
    (quantity("monetary", "(a / at-least :op1 40)", "dollar"), "at least $40", []),
    (quantity("mass", 20, "pound"), "20 pounds", ["20 lb"]),
    (quantity("distance", 50, "kilometer"), "50 kilometers", ["50 km", "50-kilometer"]),
    (quantity("distance", 5, "kilometer"), "five kilometers", ["5 kilometers", "5 kilometres"]),
    (quantity("distance", 1, "foot"), "one foot", ["a foot"]),
    (quantity("distance", 1.5, "inch"), "1.5 inches", ["one and a half inches"]),
    (quantity("area", 90, "square-foot"), "90 square feet", []),
    (quantity("speed", 60, "mile-per-hour"), "60 miles per hour", ["60 mph", "60 miles an hour"]),
    (quantity("frequency", 50, "kilohertz"), "50 kilohertz", ["50 kHz"]),
    (
        quantity("speed", 3, "meter-per-second"),
        "3 meters per second",
        ["3 m/s", "3 metres a second"],
    ),
    (quantity("mass", 5, "kg"), "5 kg", []),
    (quantity("temporal", 1, "hour"), "an hour", ["one hour"]),
    (quantity("temporal", 0.5, "hour"), "half an hour", ["0.5 hours"]),
    (quantity("temporal", '"1/4"', "hour"), "a quarter of an hour", []),
    (quantity("temporal", 2, "century"), "two centuries", []),
    (f"(f / few :op1 {quantity('temporal', 1, 'day')})", "a few days", []),
    (f"(m / multiple :op1 {quantity('temporal', 1, 'year')})", "years", []),
    (scaled("temperature", -4, "celsius"), "-4 degrees Celsius", ["-4°C"]),
    (scaled("acidity", 7.4, "ph"), "pH 7.4", []),
    ("(o / ordinal-entity :value 3)", "third", ["3rd"]),
    ("(o / ordinal-entity :value 112)", "112th", []),
    ("(o / ordinal-entity :value -1)", "last", []),
    ("(o / ordinal-entity :value -2)", "second to last", ["penultimate"]),
    (pair("value-interval", 45, 52), "45-52", ["45 to 52"]),
    (quantity("monetary", pair("between", 2, 3000000), "yen"), "between 2 and 3,000,000 yen", []),
    (pair("value-interval", -8, -3), "-8 to -3", []),
    (pair("value-interval", percent(6), percent(9, 2)), "6 to 9 percent", ["6% to 9%", "6-9%"]),
    (quantity("monetary", pair("between", 5, 9), "dollar"), "between $5 and $9", []),
    (quantity("temporal", pair("value-interval", 3, 5), "day"), "three to five days", ["3-5 days"]),
    (
        pair("between", quantity("temporal", 30, "minute"), quantity("temporal", 2, "hour", 2)),
        "between thirty minutes and two hours",
        [],
    ),
    (period("date-interval", ":year 1940", ":year 1960"), "1940 to 1960", ["1940-1960"]),
    (period("between", ':time "9:00"', ':time "17:00"'), "between 9 a.m. and 5 p.m.", []),
    (period("between", ':time "12:00"', ':time "2:00"'), "between noon and 2:00", []),
    (
        period("date-interval", ":month 6 :day 3", ":month 6 :day 5"),
        "June 3 to June 5",
        ["3 to 5 June", "June 3-5"],
    ),
    (
        quantity("monetary", pair("between", 400, 600), "yen"),
        "between 400 and 600 yen",
        ["between four hundred and six hundred yen"],
    ),
    (pair("score-entity", 3, 1), "3-1", ["3 to 1"]),
    ('(u / url-entity :value "https://example.org/a?b=1")', "https://example.org/a?b=1", []),
    ('(p / phone-number-entity :value "555-0187")', "555-0187", []),
    ('(e / email-address-entity :value "ada@example.org")', "ada@example.org", []),
    ('(w / string-entity :value "{0} 12")', '"{0} 12"', ["{0} 12"]),
]


@pytest.mark.parametrize(("graph", "usual", "others"), IN_CONTEXT + KNOWN)
def test_a_value_has_its_known_wordings(graph, usual, others):
    ((first, *rest),) = wordings(graph)
    assert first == usual
    assert set(others) <= set(rest)


@pytest.mark.parametrize(
    "graph",
    [
        date(":month 13"),
        date(":year 2023 :month 2 :day 29"),
        date(":month 6 :month 7"),
        date(":year 2020 :day 4"),
        date(":quarter 5"),
        date(":decade 1995"),
        date(':time "25:00"'),
        date(':time "15:00" :dayperiod (m / morning)'),
        date(":year (a / amr-unknown)"),
        date(":weekday (f / friday :polarity -)"),
        date(":mod (s / same)"),
        "(o / ordinal-entity :value 2.5)",
        '(a / agent :mod "007")',
        '(a / agent :quant "1e9")',
        '(p / plane :name (n / name :op1 "Boeing" :op2 747))',
        "(g / go-02 :li 2 :polarity -)",
        '(u / url-entity :value "")',
    ],
)
def test_a_value_that_is_not_understood_has_no_literal(graph):
    assert wordings(graph) == []


@pytest.mark.parametrize(
    "graph",
    [
        quantity("distance", 50, "zorb"),
        quantity("monetary", 50, "dollar :mod (c / country)"),
        f"(l / like-01 :ARG1 {quantity('monetary', 50, 'euro')} :ARG2 u)",
    ],
)
def test_a_unit_that_cannot_be_said_in_full_stays_in_the_graph(graph):
    ((node, literal),) = literals(parse(graph)).items()
    assert (parse(graph).nodes[node].label, literal.edges) == ("50", frozenset())


def test_a_literal_leaves_the_other_edges_of_its_node():
    days = quantity("temporal", 3, "day :refer-number plural")[:-1]
    graph = parse(f"(w / wait-01 :duration {days} :mod (o / only) :ARG1-of (l / lose-02 :ARG2 q)))")
    ((node, literal),) = literals(graph).items()
    assert graph.nodes[node].label == "temporal-quantity"
    assert sorted(edge.role for edge in literal.edges) == [":quant", ":refer-number", ":unit"]


def test_the_ends_of_a_range_stand_alone_if_one_has_more_to_say():
    graph = period("date-interval", ":year 1940 :mod (l / late)", ":year 1960")
    assert wordings(graph) == [("1940",), ("1960",)]


@pytest.mark.parametrize(
    ("sentence", "found"),
    [("Three left.", "three"), ("I saw 3.", "3"), ("13 or 3.5, 1,3 at 3:10 in threes", None)],
)
def test_a_wording_is_found_only_as_whole_words(sentence, found):
    assert Literal(("three", "3"), frozenset()).written_in(sentence) == found


@pytest.mark.parametrize(
    ("role", "name", "expected"),
    [
        (":mod", ':op1 "France")', "French"),
        (":mod", ':op2 "Korea" :op1 "South")', "South Korean"),
        (":mod", ':op1 "U.K.")', "British"),
        (":mod", ':op1 "Iceland")', "Icelandic"),
        (":mod", ':op1 "New" :op2 "Zealand")', None),
        (":mod", ':op1 "Narnia")', None),
        (":mod", ':op1 "France") :mod (r / rural)', None),
        (":location", ':op1 "France")', None),
    ],
)
def test_a_country_that_is_a_modifier_has_its_adjective(role, name, expected):
    graph = parse(f"(w / wine {role} (c / country :name (n / name {name}))")
    assert nationality(graph, 1) == expected


@given(st.integers(1, 999_999))
def test_a_number_in_words_is_read_back(value):
    for text, form in ((in_words(value), Form.CARDINAL), (ordinal_in_words(value), Form.ORDINAL)):
        assert numerals_in(Words(text))[0][2:] == (value, form)


def _is_a_day(fields):
    return fields[2] <= calendar.monthrange(*fields[:2])[1]


_WHOLE = st.one_of(
    st.integers(0, 120),
    st.integers(0, 10**10),
    st.builds(lambda lead, zeros: lead * 10**zeros, st.integers(1, 999), st.integers(2, 12)),
)
_NUMBERS = _WHOLE | st.builds(
    "{}{}.{}".format, st.sampled_from(["", "-"]), *[st.integers(1, 99)] * 2
)
_ENDS = st.lists(_WHOLE, min_size=2, max_size=2, unique=True).map(sorted)
_RANGES = st.sampled_from(["between", "value-interval"])
_NEAR = st.sampled_from(["about", "more-than", "less-than", "at-least", "at-most", "up-to"])
_AMOUNTS = st.one_of(
    _NUMBERS,
    st.builds("(a / {} :op1 {})".format, _NEAR, _NUMBERS),
    st.builds(lambda concept, ends: pair(concept, *ends), _RANGES, _ENDS),
)
_UNITS = st.sampled_from(
    [
        *(("monetary", unit) for unit in ("dollar", "euro", "pound", "yen", "penny", "krona")),
        *(("temporal", unit) for unit in ("second", "hour", "day", "century")),
        *(("distance", unit) for unit in ("kilometer", "foot", "inch", "light-year", "km")),
        *(("area", "square-meter"), ("speed", "mile-per-hour"), ("inductance", "millihenry")),
        *(("energy", "kilowatt-hour"), ("pressure", "millimeter-of-mercury")),
    ]
)
_YEARS = st.integers(1, 2100)
_DAYS = st.tuples(_YEARS, st.integers(1, 12), st.integers(1, 31)).filter(_is_a_day)
_CLOCK = st.builds(':time "{}:{:02}"'.format, st.integers(0, 23), st.just(0) | st.integers(0, 59))
_DATES = st.one_of(
    _DAYS.map(lambda day: ":year {} :month {} :day {}".format(*day)),
    _DAYS.map(lambda day: ":month {1} :day {2}".format(*day)),
    st.builds(":year {} :month {}".format, _YEARS, st.integers(1, 12)),
    st.builds(":year {} :quarter {}".format, _YEARS, st.integers(1, 4)),
    _YEARS.map(lambda year: f":year {year} :year2 {year + 1}"),
    st.builds(':year {} :era "{}"'.format, _YEARS, st.sampled_from(["AD", "BCE"])),
    st.builds(":decade {}0".format, st.integers(100, 209)),
    st.builds(":century {}".format, st.integers(1, 25)),
    st.builds(":day {}".format, st.integers(1, 31)),
    _CLOCK,
    _CLOCK.map('{} :timezone "UTC"'.format),
    st.builds("{} :month 5 :day {}".format, _CLOCK, st.integers(1, 31)),
)
VALUES = st.one_of(
    st.builds("(b / box :quant {})".format, _NUMBERS),
    st.builds(lambda unit, amount: quantity(unit[0], amount, unit[1]), _UNITS, _AMOUNTS),
    st.builds(scaled, st.just("temperature"), _AMOUNTS, st.sampled_from(["celsius", "kelvin"])),
    _AMOUNTS.map(percent),
    _DATES.map(date),
    st.builds(period, st.sampled_from(["between", "date-interval"]), _DATES, _DATES),
    st.builds("(o / ordinal-entity :value {})".format, st.integers(-5, 2000).filter(bool)),
    st.builds(pair, st.just("score-entity"), st.integers(0, 300), st.integers(0, 300)),
)


def report(value, wording=None):
    graph = parse(f"(s / see-01 :ARG0 (i / i) :ARG1 {value})")
    ((node, literal),) = literals(graph).items()
    noun = " boxes" * graph.nodes[node].constant
    return report_on(graph, f"I saw {wording or literal.wordings[0]}{noun}.")


@settings(max_examples=300)
@given(VALUES)
def test_the_matcher_accepts_the_usual_wording_of_any_value(value):
    found = report(value)
    assert (found.unsaid, found.added) == ((), ())


@pytest.mark.parametrize(("value", "usual", "others"), KNOWN)
def test_the_matcher_accepts_the_known_wordings(value, usual, others):
    assert [each for each in (usual, *others) if not report(value, each).faithful] == []


@pytest.mark.parametrize(
    ("value", "wrong"),
    [
        (percent(2), "2.2%"),
        (date(':time "16:00"'), "6 o'clock"),
        (date(':time "16:00"'), "4 a.m."),
        (date(":year 2023 :year2 2024"), "2023-25"),
        (quantity("monetary", 7500000000, "dollar"), "$7.5 million"),
        (quantity("monetary", -20, "pound"), "£20"),
        (quantity("distance", 5, "kilometer"), "5 meters"),
        (quantity("frequency", 50, "kilohertz"), "50 Hz"),
        (quantity("speed", 60, "mile-per-hour"), "60 miles"),
        (quantity("area", 90, "square-foot"), "90 square meters"),
        (quantity("power", 10, "milliwatt"), "10 MW"),
        (pair("score-entity", 3, 1), "3-2"),
    ],
)
def test_the_matcher_refuses_a_value_that_is_respelled_wrongly(value, wrong):
    assert not report(value, wrong).faithful


def test_the_default_model_fits_a_vague_amount_into_its_sentence():
    years = f"(m / multiple :op1 {quantity('temporal', 1, 'year')})"
    graphs = [
        "(k / kill-01 :ARG0 (s / storm) :ARG1 (b / bird :quant (m / multiple :op1 100)))",
        f"(w / wait-01 :ARG1 (h / he) :duration {years})",
    ]
    birds, waited = fairseq_amr.load().generate(graphs)
    assert "hundreds of birds" in birds
    assert "for years" in waited
