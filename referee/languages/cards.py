"""Card names, in which number, colour and shape must agree. A learnt deck's own words are never inflected."""

from referee.messages import CardName

# A shape is its gender, singular and plural.
_GERMAN_SHAPES = {
    "bolt": "m Blitz Blitze",
    "circle": "m Kreis Kreise",
    "cross": "n Kreuz Kreuze",
    "diamond": "f Raute Rauten",
    "drop": "m Tropfen Tropfen",
    "flower": "f Blume Blumen",
    "heart": "n Herz Herzen",
    "moon": "m Mond Monde",
    "square": "n Quadrat Quadrate",
    "star": "m Stern Sterne",
    "triangle": "n Dreieck Dreiecke",
}
# The colour's name, and the stem that takes an ending.
_GERMAN_COLORS = {
    "black": "Schwarz schwarz",
    "blue": "Blau blau",
    "brown": "Braun braun",
    "gray": "Grau grau",
    "green": "Grün grün",
    "orange": "Orange orangefarben",
    "pink": "Pink pink",
    "purple": "Violett violett",
    "red": "Rot rot",
    "turquoise": "Türkis türkis",
    "yellow": "Gelb gelb",
}
# The word for one (none in the plural) and the colour's ending.
_GERMAN_CASES = {
    "": {"m": ("ein", "er"), "f": ("eine", "e"), "n": ("ein", "es"), "plural": ("", "e")},
    "accusative": {"m": ("einen", "en"), "f": ("eine", "e"), "n": ("ein", "es"), "plural": ("", "e")},
    "dative": {"m": ("einem", "en"), "f": ("einer", "en"), "n": ("einem", "en"), "plural": ("", "en")},
}

_SPANISH_SHAPES = {
    "bolt": "m rayo rayos",
    "circle": "m círculo círculos",
    "cross": "f cruz cruces",
    "diamond": "m rombo rombos",
    "drop": "f gota gotas",
    "flower": "f flor flores",
    "heart": "m corazón corazones",
    "moon": "f luna lunas",
    "square": "m cuadrado cuadrados",
    "star": "f estrella estrellas",
    "triangle": "m triángulo triángulos",
}
# Masculine and feminine, in the singular and then the plural.
_SPANISH_COLORS = {
    "black": "negro negra negros negras",
    "blue": "azul azul azules azules",
    "brown": "marrón marrón marrones marrones",
    "gray": "gris gris grises grises",
    "green": "verde verde verdes verdes",
    "orange": "naranja naranja naranjas naranjas",
    "pink": "rosa rosa rosas rosas",
    "purple": "morado morada morados moradas",
    "red": "rojo roja rojos rojas",
    "turquoise": "turquesa turquesa turquesas turquesas",
    "yellow": "amarillo amarilla amarillos amarillas",
}

_FRENCH_SHAPES = {
    "bolt": "m éclair éclairs",
    "circle": "m rond ronds",
    "cross": "f croix croix",
    "diamond": "m losange losanges",
    "drop": "f goutte gouttes",
    "flower": "f fleur fleurs",
    "heart": "m cœur cœurs",
    "moon": "f lune lunes",
    "square": "m carré carrés",
    "star": "f étoile étoiles",
    "triangle": "m triangle triangles",
}
_FRENCH_COLORS = {
    "black": "noir noire noirs noires",
    "blue": "bleu bleue bleus bleues",
    "brown": "marron marron marron marron",
    "gray": "gris grise gris grises",
    "green": "vert verte verts vertes",
    "orange": "orange orange orange orange",
    "pink": "rose rose roses roses",
    "purple": "violet violette violets violettes",
    "red": "rouge rouge rouges rouges",
    "turquoise": "turquoise turquoise turquoise turquoise",
    "yellow": "jaune jaune jaunes jaunes",
}


def card_in(language: str, card: CardName, case: str = "") -> str:
    if language == "de":
        return _german(card, case)
    if language == "es":
        return _romance(card, _SPANISH_SHAPES, _SPANISH_COLORS, "un una dos tres cuatro cinco", "vez veces")
    if language == "fr":
        return _romance(card, _FRENCH_SHAPES, _FRENCH_COLORS, "un une deux trois quatre cinq", "fois fois")
    return card


def _german(card: CardName, case: str) -> str:
    number = ("ein", "zwei", "drei", "vier", "fünf")[card.symbols - 1]
    color, stem = _GERMAN_COLORS[card.color].split() if card.color in _GERMAN_COLORS else (card.color, "")
    if card.shape not in _GERMAN_SHAPES:
        return f"{number}mal {card.shape} in {color}"
    gender, shape, shapes = _GERMAN_SHAPES[card.shape].split()
    one, ending = _GERMAN_CASES[case][gender if card.symbols == 1 else "plural"]
    if card.symbols > 1:
        shape = shapes + ("n" if case == "dative" and not shapes.endswith("n") else "")
    return f"{one or number} {stem}{ending} {shape}" if stem else f"{one or number} {shape} in {color}"


def _romance(card: CardName, shapes: dict[str, str], colors: dict[str, str], numbers: str, times: str) -> str:
    """`numbers` begins with both genders of one. `times`, which is feminine, counts a shape with no known plural."""
    several = card.symbols > 1
    known = card.shape in shapes
    gender, *nouns = shapes[card.shape].split() if known else ["f", *(f"{word} {card.shape}" for word in times.split())]
    feminine = gender == "f"
    number = numbers.split()[card.symbols if several else feminine]
    forms = colors.get(card.color, "").split()
    color = forms[2 * several + feminine] if forms and known else f"en {forms[0] if forms else card.color}"
    return f"{number} {nouns[several]} {color}"
