import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DateFormat;
import java.text.Format;
import java.text.MessageFormat;
import java.util.Date;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints a verdict for each line of a language and a key. A string is given the values that its source has. */
public class Formats {
  static final Pattern DIRECTIVE = Pattern.compile("%%|%(?:(\\d)\\$)?[-#+0,(]*\\d*(?:\\.\\d+)?([sdf])");
  static final Map<String, ResourceBundle> BUNDLES = new HashMap<>();

  public static void main(String[] given) throws IOException {
    boolean isPrintf = given[0].equals("printf");
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String[] asked = line.split(" ");
      try {
        String source = text(given[1], "", asked[1]);
        String translation = text(given[1], "_" + asked[0].replace('-', '_'), asked[1]);
        Object[] values = isPrintf ? printfValues(source) : messageValues(source);
        String shown = show(translation, values, isPrintf);
        System.out.println("[\"\"," + json(shown) + "," + json(show(source, values, isPrintf)) + "]");
      } catch (RuntimeException error) {
        System.out.println("[" + json(error.toString()) + "]");
      }
    }
  }

  static String text(String folder, String suffix, String key) throws IOException {
    if (!BUNDLES.containsKey(suffix)) {
      Path file = Path.of(folder, "messages" + suffix + ".properties");
      BUNDLES.put(suffix, new PropertyResourceBundle(Files.newInputStream(file)));
    }
    return BUNDLES.get(suffix).getString(key);
  }

  /** As on Android and in Spring, a string without values is not formatted. */
  static String show(String text, Object[] values, boolean isPrintf) {
    if (values.length == 0) return text;
    String shown =
        isPrintf ? String.format(Locale.ROOT, text, values) : new MessageFormat(text, Locale.ROOT).format(values);
    return shown.replaceAll("(70\\d)(?:\\.0+)?", "\u27e6$1\u27e7");
  }

  static Object[] printfValues(String source) {
    Map<Integer, Object> values = new HashMap<>();
    int next = 0;
    for (Matcher found = DIRECTIVE.matcher(source); found.find(); ) {
      if (found.group(2) == null) continue;
      int place = found.group(1) == null ? next++ : Integer.parseInt(found.group(1)) - 1;
      switch (found.group(2)) {
        case "d" -> values.put(place, 700 + place);
        case "f" -> values.put(place, 700.0 + place);
        default -> values.put(place, named(place));
      }
    }
    Object[] listed = new Object[values.keySet().stream().max(Integer::compare).orElse(-1) + 1];
    values.forEach((place, value) -> listed[place] = value);
    return listed;
  }

  static Object[] messageValues(String source) {
    Format[] formats = new MessageFormat(source).getFormatsByArgumentIndex();
    Object[] values = new Object[formats.length];
    for (int place = 0; place < formats.length; place++) {
      if (formats[place] instanceof DateFormat) values[place] = new Date(0);
      else values[place] = formats[place] == null ? named(place) : (Object) (700 + place);
    }
    return values;
  }

  static String named(int place) {
    return "\u27e6v" + place + "\u27e7";
  }

  static String json(String text) {
    StringBuilder spelled = new StringBuilder("\"");
    text.chars().forEach(unit -> spelled.append(String.format("\\u%04x", unit)));
    return spelled + "\"";
  }
}
