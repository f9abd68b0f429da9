"""The bundled tables. `store` reads the data, `resolve` names scopes in it, `build` writes it."""
