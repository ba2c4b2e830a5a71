-- On a ladder with far more ranked players than there are ranks, `leaders` leaves out those below these points.
CREATE TABLE floors (ladder INTEGER PRIMARY KEY, points INTEGER NOT NULL) STRICT;
