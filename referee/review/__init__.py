"""Games that can be opened again and corrected: those that were recorded live, and videos uploaded to the page."""
