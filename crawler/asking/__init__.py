"""Making requests: within bounds, politely, and by HTTP or FTP."""
