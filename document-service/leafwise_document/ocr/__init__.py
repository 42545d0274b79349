"""The reader of scans: what Tesseract finds on a picture of a page, as runs of text."""
