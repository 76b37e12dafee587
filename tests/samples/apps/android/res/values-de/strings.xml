<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="save">Datei speichern</string>
    <string name="greet">Hallo!</string>
</resources>
