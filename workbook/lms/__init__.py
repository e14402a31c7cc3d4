"""The grade sheets of Moodle and Canvas: read them as a roster, and fill them in."""
