<resources>
<string name="d">%1$s ist %2$s</string>
</resources>
