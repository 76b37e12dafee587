<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- A button -->
    <string name="save">Save the file</string>
    <string name="greet">Hello, <xliff:g id="name">%1$s</xliff:g>!</string>
    <string name="quit">Quit</string>
    <string name="app" translatable="false">Notes</string>
</resources>
