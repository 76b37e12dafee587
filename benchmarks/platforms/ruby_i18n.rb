# Prints a verdict for each line of a language and a key. A string is given the values that its source has.
require "i18n"
require "json"

I18n.load_path = Dir["#{ARGV[0]}/config/locales/*.yml"]
I18n.enforce_available_locales = false

STDIN.each_line do |line|
  language, key = line.split
  names = I18n.t(key, locale: :en).scan(/%[{<](\w+)/).flatten
  # I18n leaves a string as it stands if it is given no value at all.
  values = names.to_h { |name| [name.to_sym, "⟦#{name}⟧"] }
  begin
    shown = [language, :en].map { |locale| I18n.t(key, locale: locale, raise: true, **values) }
    puts JSON.generate(["", *shown])
  rescue StandardError => error
    puts JSON.generate([error.class.name])
  end
end
