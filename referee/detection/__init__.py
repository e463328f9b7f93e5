"""Pictures in, records out. Every network that takes a picture is called from here."""
