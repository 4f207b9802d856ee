"""Scripts and notebooks: reading them, parsing them, pointing into them and editing them."""
