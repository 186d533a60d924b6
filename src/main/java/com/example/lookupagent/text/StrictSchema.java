package com.example.lookupagent.text;

import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.generator.impl.module.EnumModule;
import com.github.victools.jsonschema.module.jackson.JacksonSchemaModule;
import com.github.victools.jsonschema.module.jakarta.validation.JakartaValidationModule;
import com.github.victools.jsonschema.module.jakarta.validation.JakartaValidationOption;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.validator.constraints.CodePointLength;
import org.hibernate.validator.messageinterpolation.ParameterMessageInterpolator;
import org.springframework.core.Nullness;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.node.ObjectNode;

/**
 * The schema of a flat record, derived from its components and their Bean Validation constraints.
 *
 * <p>Strict mode requires every property, so an optional one is a {@code @Nullable} component. It may also be omitted.
 */
public final class StrictSchema<T> implements ArgumentSchema<T> {
    private static final Validator VALIDATOR = Validation.byDefaultProvider()
            .configure()
            .messageInterpolator(new ParameterMessageInterpolator())
            .buildValidatorFactory()
            .getValidator();
    private static final SchemaGenerator GENERATOR = createGenerator();

    private final Map<String, Object> schema;
    private final ObjectReader reader;
    /** Whether each field may be null, by its name in JSON. */
    private final Map<String, Boolean> nullableByField = new LinkedHashMap<>();

    public StrictSchema(Class<T> type) {
        ObjectNode generated = GENERATOR.generateSchema(type);
        // OpenAI requires both keywords even for a record with no components.
        generated.withObjectProperty("properties");
        generated.withArrayProperty("required");
        for (JsonNode field : generated.findParents("pattern")) {
            if (!PortablePattern.isPortable(field.path("pattern").stringValue(""))) {
                field.asObject().remove("pattern");
            }
        }
        schema = Json.MAPPER.convertValue(generated, new TypeReference<>() {});
        reader = Json.MAPPER.readerFor(type).with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        Stream.of(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .forEach(field -> nullableByField.put(toJsonName(field.getName()), isOptional(field)));
    }

    @Override
    public Map<String, Object> getJsonSchema() {
        return schema;
    }

    @Override
    public Set<String> getFieldNames() {
        return nullableByField.keySet();
    }

    @Override
    public T parse(JsonNode json) {
        requireKnownFields(json);
        nullableByField.forEach(
                (name, mayBeNull) -> ViolationException.require(mayBeNull || json.hasNonNull(name), name));
        try {
            T value = reader.readValue(replaceNullStrings(json));
            var invalidFields = VALIDATOR.validate(value).stream()
                    .map(violation -> toJsonName(violation.getPropertyPath().toString()))
                    .toList();
            ViolationException.require(invalidFields.isEmpty(), String.join(", ", invalidFields));
            return value;
        } catch (JacksonException e) {
            var path = e.getPath();
            throw new ViolationException(
                    path.isEmpty() ? "the values" : path.getFirst().getPropertyName());
        }
    }

    private JsonNode replaceNullStrings(JsonNode json) {
        ObjectNode copy = Json.createObject().setAll(json.asObject());
        nullableByField.forEach((name, isNullable) -> {
            if (isNullable && ArgumentSchema.isNullString(json.path(name))) {
                copy.putNull(name);
            }
        });
        return copy;
    }

    private static SchemaGenerator createGenerator() {
        var config = new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(new JacksonSchemaModule())
                // Serialized by the mapper that parses them, so that the schema and the parser agree on each spelling.
                .with(new EnumModule(value -> Json.MAPPER.valueToTree(value).asString()))
                .with(new JakartaValidationModule(JakartaValidationOption.INCLUDE_PATTERN_EXPRESSIONS))
                .with(Option.FORBIDDEN_ADDITIONAL_PROPERTIES_BY_DEFAULT, Option.INLINE_ALL_SCHEMAS)
                .without(Option.SCHEMA_VERSION_INDICATOR, Option.FLATTENED_ENUMS);
        config.forFields()
                .withPropertyNameOverrideResolver(field -> toJsonName(field.getDeclaredName()))
                .withRequiredCheck(field -> true)
                .withNullableCheck(field -> isOptional(field.getRawMember()))
                .withStringMaxLengthResolver(field -> {
                    CodePointLength length = field.getAnnotation(CodePointLength.class);
                    return length == null ? null : length.max();
                });
        return new SchemaGenerator(config.build());
    }

    private static boolean isOptional(Field field) {
        return Nullness.forField(field) == Nullness.NULLABLE;
    }

    private static String toJsonName(String javaName) {
        return PropertyNamingStrategies.SNAKE_CASE.nameForField(null, null, javaName);
    }
}
