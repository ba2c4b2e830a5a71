-- On a ladder with far more ranked players than there are ranks, `leaders` leaves out those below these points.
CREATE TABLE connect4.floors (ladder bigint PRIMARY KEY, points bigint NOT NULL);
