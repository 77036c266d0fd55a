package twincheck;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;

/**
 * Calls a method on the JSON list in twincheck.case, and writes its value to twincheck.answer, as
 * value.rs describes. The arguments are the class and the method's name.
 */
public final class CallFunction {
    private final String text;
    private int at;

    private CallFunction(String text) {
        this.text = text;
    }

    public static void main(String[] names) throws Throwable {
        String text = new String(Files.readAllBytes(Paths.get("twincheck.case")), StandardCharsets.UTF_8);
        List<?> given = (List<?>) new CallFunction(text).parse();
        Class<?> owner = Class.forName(names[0]);
        Method called = null;
        Object[] arguments = null;
        RuntimeException misfit = new IllegalArgumentException("no method " + names[1] + " has that many parameters");
        for (Method method : owner.getDeclaredMethods()) {
            boolean isBetter = called == null || Modifier.isPublic(method.getModifiers());
            if (!isBetter || !method.getName().equals(names[1]) || method.getParameterCount() != given.size()) continue;
            try {
                Object[] converted = new Object[given.size()];
                for (int at = 0; at < converted.length; at++) {
                    converted[at] = convert(given.get(at), method.getGenericParameterTypes()[at]);
                }
                called = method;
                arguments = converted;
            } catch (RuntimeException error) {
                misfit = error;
            }
        }
        if (called == null) throw new IllegalArgumentException("the call does not fit: " + misfit.getMessage());
        called.setAccessible(true);
        try {
            Object receiver = null;
            if (!Modifier.isStatic(called.getModifiers())) {
                Constructor<?> constructor = owner.getDeclaredConstructor();
                constructor.setAccessible(true);
                receiver = constructor.newInstance();
            }
            StringBuilder answer = write(called.invoke(receiver, arguments), new StringBuilder());
            Files.write(Paths.get("twincheck.answer"), answer.toString().getBytes(StandardCharsets.UTF_8));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** A list, a string or a BigDecimal. */
    private Object parse() {
        while (text.charAt(at) == ' ' || text.charAt(at) == ',') at++;
        int start = at++;
        if (text.charAt(start) == '[') {
            List<Object> items = new ArrayList<>();
            while (text.charAt(at) != ']') items.add(parse());
            at++;
            return items;
        }
        if (text.charAt(start) == '"') {
            StringBuilder word = new StringBuilder();
            for (char next; (next = text.charAt(at++)) != '"'; ) word.append(next == '\\' ? text.charAt(at++) : next);
            return word.toString();
        }
        while (text.charAt(at) != ',' && text.charAt(at) != ']') at++;
        return new BigDecimal(text.substring(start, at));
    }

    private static Object convert(Object value, Type type) {
        Class<?> plain = (Class<?>) (type instanceof ParameterizedType ? ((ParameterizedType) type).getRawType() : type);
        if (value instanceof BigDecimal) {
            BigDecimal number = (BigDecimal) value;
            if (plain == int.class || plain == Integer.class) return number.intValueExact();
            if (plain == long.class || plain == Long.class) return number.longValueExact();
            if (plain == BigInteger.class) return number.toBigIntegerExact();
            if (plain == BigDecimal.class) return number;
            if ((plain == double.class || plain == Double.class) && holds(number.doubleValue(), number)) return number.doubleValue();
            if ((plain == float.class || plain == Float.class) && holds(number.floatValue(), number)) return number.floatValue();
            boolean isBit = number.signum() == 0 || number.compareTo(BigDecimal.ONE) == 0;
            if ((plain == boolean.class || plain == Boolean.class) && isBit) return number.signum() != 0;
        } else if (value instanceof String) {
            String word = (String) value;
            if (plain == String.class) return word;
            if (plain == char[].class) return word.toCharArray();
            if ((plain == char.class || plain == Character.class) && word.length() == 1) return word.charAt(0);
            if (type instanceof ParameterizedType && ((ParameterizedType) type).getActualTypeArguments()[0] == Character.class) {
                return convert(Arrays.asList(word.isEmpty() ? new String[0] : word.split("")), type);
            }
        } else if (plain.isArray()) {
            List<?> items = (List<?>) value;
            Object array = Array.newInstance(plain.getComponentType(), items.size());
            for (int at = 0; at < items.size(); at++) Array.set(array, at, convert(items.get(at), plain.getComponentType()));
            return array;
        } else if (type instanceof ParameterizedType) {
            List<Object> items = plain.isAssignableFrom(ArrayList.class) ? new ArrayList<>() : new LinkedList<>();
            for (Object item : (List<?>) value) items.add(convert(item, ((ParameterizedType) type).getActualTypeArguments()[0]));
            if (plain.isInstance(items)) return items;
        }
        throw new IllegalArgumentException("a parameter takes " + type.getTypeName());
    }

    /** A fraction is rounded in every language, but an integer must arrive as it is. */
    private static boolean holds(double rounded, BigDecimal number) {
        return number.scale() > 0 || new BigDecimal(rounded).compareTo(number) == 0;
    }

    private static StringBuilder write(Object value, StringBuilder out) {
        if (value instanceof CharSequence || value instanceof Character) {
            out.append('"');
            for (char letter : value.toString().toCharArray()) {
                out.append(letter < ' ' || letter == '"' || letter == '\\' ? String.format("\\u%04x", (int) letter) : letter);
            }
            return out.append('"');
        }
        if (value instanceof Optional) return write(((Optional<?>) value).orElse(null), out);
        if (value instanceof Map) {
            out.append('{');
            String separator = "";
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                write(entry.getValue(), write(entry.getKey(), out.append(separator)).append(':'));
                separator = ",";
            }
            return out.append('}');
        }
        List<Object> items = new ArrayList<>();
        if (value instanceof Map.Entry) {
            items.add(((Map.Entry<?, ?>) value).getKey());
            items.add(((Map.Entry<?, ?>) value).getValue());
        } else if (value instanceof Iterable) {
            for (Object item : (Iterable<?>) value) items.add(item);
        } else if (value != null && value.getClass().isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) items.add(Array.get(value, at));
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            return out.append(value instanceof Float ? (Object) ((Float) value).doubleValue() : value);
        } else if (value.toString().endsWith("@" + Integer.toHexString(value.hashCode()))) {
            throw new IllegalArgumentException("the value cannot be compared: it holds a " + value.getClass().getName());
        } else {
            return write(value.toString(), out);
        }
        boolean isSet = value instanceof Set && !(value instanceof SortedSet) && !items.isEmpty();
        out.append(isSet ? '{' : '[');
        for (int at = 0; at < items.size(); at++) write(items.get(at), out.append(at > 0 ? "," : ""));
        return out.append(isSet ? '}' : ']');
    }
}
