"""What a workspace holds, in the shapes that people and programs take away. The JSON keys here are a contract."""
