"""From a picture to piles and ranked readings. Nothing here knows a clock or prints."""
