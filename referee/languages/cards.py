"""Card names, in which number, colour and shape must agree. A learnt deck's own words are never inflected."""

from referee.messages import CardName

# A shape is its gender, singular and plural. An underscore stands for a space.
_GERMAN_SHAPES = {
    "arrow": "m Pfeil Pfeile",
    "balloon": "m Ballon Ballons",
    "bolt": "m Blitz Blitze",
    "circle": "m Kreis Kreise",
    "cross": "n Kreuz Kreuze",
    "crown": "f Krone Kronen",
    "diamond": "f Raute Rauten",
    "drop": "m Tropfen Tropfen",
    "fish": "m Fisch Fische",
    "flag": "f Fahne Fahnen",
    "flower": "f Blume Blumen",
    "heart": "n Herz Herzen",
    "hexagon": "n Sechseck Sechsecke",
    "hourglass": "f Sanduhr Sanduhren",
    "house": "n Haus Häuser",
    "kite": "m Drachen Drachen",
    "moon": "m Mond Monde",
    "oval": "n Oval Ovale",
    "pentagon": "n Fünfeck Fünfecke",
    "ring": "m Ring Ringe",
    "square": "n Quadrat Quadrate",
    "star": "m Stern Sterne",
    "sun": "f Sonne Sonnen",
    "symbol": "n Symbol Symbole",
    "tree": "m Baum Bäume",
    "triangle": "n Dreieck Dreiecke",
    "wave": "f Welle Wellen",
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
    "arrow": "f flecha flechas",
    "balloon": "m globo globos",
    "bolt": "m rayo rayos",
    "circle": "m círculo círculos",
    "cross": "f cruz cruces",
    "crown": "f corona coronas",
    "diamond": "m rombo rombos",
    "drop": "f gota gotas",
    "fish": "m pez peces",
    "flag": "f bandera banderas",
    "flower": "f flor flores",
    "heart": "m corazón corazones",
    "hexagon": "m hexágono hexágonos",
    "hourglass": "m reloj_de_arena relojes_de_arena",
    "house": "f casa casas",
    "kite": "f cometa cometas",
    "moon": "f luna lunas",
    "oval": "m óvalo óvalos",
    "pentagon": "m pentágono pentágonos",
    "ring": "m anillo anillos",
    "square": "m cuadrado cuadrados",
    "star": "f estrella estrellas",
    "sun": "m sol soles",
    "symbol": "m símbolo símbolos",
    "tree": "m árbol árboles",
    "triangle": "m triángulo triángulos",
    "wave": "f onda ondas",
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
    "arrow": "f flèche flèches",
    "balloon": "m ballon ballons",
    "bolt": "m éclair éclairs",
    "circle": "m rond ronds",
    "cross": "f croix croix",
    "crown": "f couronne couronnes",
    "diamond": "m losange losanges",
    "drop": "f goutte gouttes",
    "fish": "m poisson poissons",
    "flag": "m drapeau drapeaux",
    "flower": "f fleur fleurs",
    "heart": "m cœur cœurs",
    "hexagon": "m hexagone hexagones",
    "hourglass": "m sablier sabliers",
    "house": "f maison maisons",
    "kite": "m cerf-volant cerfs-volants",
    "moon": "f lune lunes",
    "oval": "m ovale ovales",
    "pentagon": "m pentagone pentagones",
    "ring": "m anneau anneaux",
    "square": "m carré carrés",
    "star": "f étoile étoiles",
    "sun": "m soleil soleils",
    "symbol": "m symbole symboles",
    "tree": "m arbre arbres",
    "triangle": "m triangle triangles",
    "wave": "f vague vagues",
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
        words = "un una dos tres cuatro cinco", "vez veces", {"light": "claro", "dark": "oscuro"}
        return _romance(card, _SPANISH_SHAPES, _SPANISH_COLORS, *words)
    if language == "fr":
        words = "un une deux trois quatre cinq", "fois fois", {"light": "clair", "dark": "foncé"}
        return _romance(card, _FRENCH_SHAPES, _FRENCH_COLORS, *words)
    return card


def _german(card: CardName, case: str) -> str:
    number = ("ein", "zwei", "drei", "vier", "fünf")[card.symbols - 1]
    color, stem = _GERMAN_COLORS[card.color].split() if card.color in _GERMAN_COLORS else (card.color, "")
    if card.shade:
        shade = {"light": "hell", "dark": "dunkel"}[card.shade]
        color, stem = (shade + color).capitalize(), shade + stem
    inked = f" in {color}" if color else ""
    if card.shape not in _GERMAN_SHAPES:
        return f"{number}mal {card.shape}{inked}"
    gender, shape, shapes = _GERMAN_SHAPES[card.shape].split()
    one, ending = _GERMAN_CASES[case][gender if card.symbols == 1 else "plural"]
    if card.symbols > 1:
        shape = shapes + ("n" if case == "dative" and not shapes.endswith(("n", "s")) else "")
    return f"{one or number} {stem}{ending} {shape}" if stem else f"{one or number} {shape}{inked}"


def _romance(
    card: CardName, shapes: dict[str, str], colors: dict[str, str], numbers: str, times: str, shades: dict[str, str]
) -> str:
    """`numbers` begins with both genders of one. `times`, which is feminine, counts a shape with no known plural."""
    several = card.symbols > 1
    known = card.shape in shapes
    gender, *nouns = shapes[card.shape].split() if known else ["f", *(f"{word} {card.shape}" for word in times.split())]
    feminine = gender == "f"
    number, noun = numbers.split()[card.symbols if several else feminine], nouns[several]
    forms = colors.get(card.color, "").split()
    if card.shade:  # A colour with a shade is a noun, and agrees with nothing.
        forms = [f"{forms[0]} {shades[card.shade]}"] * 4
    color = forms[2 * several + feminine] if forms and known else f"en {forms[0] if forms else card.color}"
    return f"{number} {noun.replace('_', ' ') if known else noun}" + f" {color}" * bool(card.color)
