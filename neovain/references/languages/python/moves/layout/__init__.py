"""Write import statements as the project does."""
