"""A Kaggle ConnectX agent. It plays any column that has room."""

import random
from typing import Any


def agent(observation: Any, configuration: Any) -> int:
    top_row = observation.board[: configuration.columns]
    return random.choice([column for column, cell in enumerate(top_row) if cell == 0])
