// Without `validatorUrl: null`, Swagger UI would load a badge from another host.
SwaggerUIBundle({ url: "/api/v1/openapi.json", dom_id: "#api", validatorUrl: null });
