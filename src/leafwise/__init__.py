"""Ask long documents questions, and get answers whose citations code has checked."""
