// Swagger UI, from the flask-swagger-ui package, on this server's own document.
const host = document.getElementById("swagger");
const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", followScheme);
followScheme();

SwaggerUIBundle({
  url: host.dataset.document,
  domNode: host,
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
  validatorUrl: null, // Its default is another host.
});
