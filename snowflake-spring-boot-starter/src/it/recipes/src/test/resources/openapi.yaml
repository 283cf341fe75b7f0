openapi: 3.0.3
info: {title: Shop, version: "1"}
paths: {}
components:
  schemas:
    Receipt:
      properties:
        id:
          type: string
          format: public-id
          x-field-extra-annotation: '@io.github.snowflakeid.json.PublicId("ord")'
