"""What a picture's ink shows before any letter is read: whether there is any, how it lies, and how heavy it is."""

import re

from PIL import Image, ImageChops, ImageFilter, ImageOps

from leafwise_document.ocr.tesseract import Word

# Of 255. Paper grain, and print that shows through from the back, change less from one pixel to the next.
MIN_CONTRAST = 40
# At 72 dpi a short word has more edges than this in each direction; a rule has them in one only.
MIN_EDGES = 40
# The lie of the lines is judged at about 100 dpi, in strips so narrow that a slight skew does not blur them.
REDUCTION, STRIP = 3, 60
# The lie is only guessed to be other than upright on evidence this much stronger.
SIDEWAYS_RATIO, UPSIDE_DOWN_RATIO = 1.1, 1.15
# The rows between a line's baseline and the top of its small letters have this share of its darkest row's ink.
CORE_SHARE = 0.5

_LINE_OF_ROWS = re.compile(rb"[^\x00-\x04]{6,40}")


def is_blank(thumbnail: Image.Image) -> bool:
    changes = (ImageChops.difference(thumbnail, ImageChops.offset(thumbnail, *step)) for step in ((1, 0), (0, 1)))
    return min(sum(change.histogram()[MIN_CONTRAST:]) for change in changes) < MIN_EDGES


def upright(image: Image.Image, turns: int) -> Image.Image:
    return image.rotate(90 * turns, expand=True) if turns else image


def likely_turns(image: Image.Image) -> int:
    """A guess in a hundredth of the time that Tesseract takes to tell.

    Ink gathers in rows along the lines, and in most alphabets more of it rises above a line than hangs below.
    """
    small = image.reduce(REDUCTION)
    paper = small.filter(ImageFilter.BoxBlur(STRIP // 6))
    ink = ImageChops.subtract(paper, small).point(lambda level: 255 * (level > MIN_CONTRAST / 2))
    across, down = _strips(ink), _strips(upright(ink, 1))
    sideways = _gathering(down) > SIDEWAYS_RATIO * _gathering(across)
    above = below = 0
    for rows in _LINE_OF_ROWS.findall(down if sideways else across):
        limit = CORE_SHARE * max(rows)
        core = [at for at, amount in enumerate(rows) if amount > limit]
        above, below = above + sum(rows[: core[0]]), below + sum(rows[core[-1] + 1 :])
    return sideways + 2 * (below > (1 if sideways else UPSIDE_DOWN_RATIO) * above)


def _strips(ink: Image.Image) -> bytes:
    """The ink in each row of each upright strip."""
    return ink.reduce((STRIP, 1)).transpose(Image.Transpose.TRANSPOSE).tobytes()


def _gathering(rows: bytes) -> int:
    return sum(amount * amount for amount in rows)


def stroke_width(image: Image.Image, word: Word) -> float:
    """In pixels: twice the ink's area over the length of its outline."""
    box = (int(word.left), int(word.top), int(word.right), int(word.bottom))
    if box[2] <= box[0] or box[3] <= box[1]:
        return 0.0
    grey = ImageOps.autocontrast(image.crop(box))
    ink = ImageOps.expand(grey.convert("1", dither=Image.Dither.NONE), 1, fill=255)
    edges = (ImageChops.logical_xor(ink, ImageChops.offset(ink, *step)) for step in ((1, 0), (0, 1)))
    outline = sum(ink.width * ink.height - edge.histogram()[0] for edge in edges)
    return 2 * ink.histogram()[0] / max(outline, 1)
