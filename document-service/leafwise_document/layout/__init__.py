"""From runs of text on a page to blocks. It knows no file format, so OCR can feed it too."""
