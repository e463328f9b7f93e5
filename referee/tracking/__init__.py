"""From readings over time to who put which card where, and when."""
