"""A backup is a folder laid out as a data folder is: an SQLite database and the blobs, with a list of checksums.

So the migrations that bring an old data folder up to date do the same for an old backup.
"""
