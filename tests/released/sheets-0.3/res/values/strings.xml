<resources>
<string name="d">%1$s is %2$d</string>
</resources>
