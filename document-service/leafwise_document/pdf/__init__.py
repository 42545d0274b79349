"""The PDF reader: what PDFium finds on a page, as runs of text."""
