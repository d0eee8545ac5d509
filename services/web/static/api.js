SwaggerUIBundle({
  url: "/api/v1/openapi.json",
  dom_id: "#api",
  // Otherwise Swagger UI would load a badge from another host.
  validatorUrl: null,
  // With every route and schema unfolded, the page is slow to draw and hard to survey.
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
});
