"""What is done to a page image before and after Tesseract sees it."""
