package com.example.lookupagent.config;

import java.beans.PropertyDescriptor;
import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.ResolvableType;

/**
 * The property names that Spring Boot binds to one type under one prefix.
 *
 * @param prefix in kebab case, such as {@code agent.limits}
 */
record PropertySchema(String prefix, ResolvableType type) {
    /** The two ways in which Spring Boot matches a kebab-case name. One property cannot mix them. */
    enum NamingStyle {
        /** {@code customer-claim} is one segment, as in {@code customerClaim} and {@code CUSTOMERCLAIM}. */
        DASH_REMOVED(""),
        /** {@code customer-claim} is two segments, as in the environment variable {@code CUSTOMER_CLAIM}. */
        DASH_AS_SEPARATOR(".");

        private final String dashReplacement;

        NamingStyle(String dashReplacement) {
            this.dashReplacement = dashReplacement;
        }

        List<String> split(String name) {
            return List.of(name.replace("-", dashReplacement).split("\\.", -1));
        }
    }

    /**
     * A property, or the part of its name that has not been matched yet.
     *
     * @param segments in lower case, without dashes; a list index is a segment
     * @param isEmpty whether the value is empty, as it is for a YAML key with no children
     */
    record PropertyPath(List<String> segments, NamingStyle style, boolean isEmpty) {
        PropertyPath skip(int count) {
            return new PropertyPath(segments.subList(count, segments.size()), style, isEmpty);
        }
    }

    boolean accepts(PropertyPath path) {
        return acceptsUnder(prefix, type, path);
    }

    private static boolean acceptsUnder(String name, ResolvableType type, PropertyPath path) {
        List<String> expected = path.style().split(name);
        List<String> actual = path.segments();
        if (actual.size() < expected.size()) {
            return path.isEmpty() && actual.equals(expected.subList(0, actual.size()));
        }
        return actual.subList(0, expected.size()).equals(expected) && acceptsValue(type, path.skip(expected.size()));
    }

    private static boolean acceptsValue(ResolvableType type, PropertyPath path) {
        Class<?> rawType = type.toClass();
        boolean isLeaf = path.segments().isEmpty();
        if (rawType == Object.class) {
            return true;
        }
        if (Collection.class.isAssignableFrom(rawType) || rawType.isArray()) {
            ResolvableType element = rawType.isArray()
                    ? type.getComponentType()
                    : type.asCollection().getGeneric();
            return isLeaf || (path.segments().getFirst().matches("\\d+") && acceptsValue(element, path.skip(1)));
        }
        if (Map.class.isAssignableFrom(rawType)) {
            ResolvableType value = type.asMap().getGeneric(1);
            // A key of a map of scalars may contain dots.
            return isLeaf ? path.isEmpty() : isScalar(value.toClass()) || acceptsValue(value, path.skip(1));
        }
        if (isScalar(rawType)) {
            return isLeaf;
        }
        return getKeys(rawType).entrySet().stream().anyMatch(key -> acceptsUnder(key.getKey(), key.getValue(), path));
    }

    /** Spring converts a string to the JDK's types and its own, such as Duration and Resource. */
    private static boolean isScalar(Class<?> type) {
        return BeanUtils.isSimpleValueType(type) || type.getName().matches("(java|org\\.springframework)\\..*");
    }

    /** Returns the kebab-case keys of constructor binding and, for a class that is not a record, of JavaBean binding. */
    private static Map<String, ResolvableType> getKeys(Class<?> type) {
        Map<String, ResolvableType> keys = new HashMap<>();
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            for (Parameter parameter : constructor.getParameters()) {
                Name override = parameter.getAnnotation(Name.class);
                String name = override == null ? parameter.getName() : override.value();
                keys.put(
                        DataObjectPropertyName.toDashedForm(name),
                        ResolvableType.forType(parameter.getParameterizedType()));
            }
        }
        if (!type.isRecord()) {
            for (PropertyDescriptor property : BeanUtils.getPropertyDescriptors(type)) {
                ResolvableType propertyType = property.getReadMethod() == null
                        ? ResolvableType.forClass(property.getPropertyType())
                        : ResolvableType.forMethodReturnType(property.getReadMethod());
                keys.put(DataObjectPropertyName.toDashedForm(property.getName()), propertyType);
            }
        }
        return keys;
    }
}
