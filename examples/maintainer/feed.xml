<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
  <channel>
    <title>Harbour Business News</title>
    <link>https://harbour.example.org/</link>
    <description>Invented stories for the tutorial</description>
    <item>
      <title>Tessaly Foods loses its finance chief</title>
      <link>https://harbour.example.org/tessaly-finance</link>
      <pubDate>Mon, 05 Oct 2026 08:00:00 GMT</pubDate>
      <description>Rafael Lindqvist has stepped down as chief financial officer of Tessaly Foods, the company said on Monday. Tessaly Foods, which is based in Leeds, was founded in 1988.</description>
    </item>
    <item>
      <title>Meridale chairman quits</title>
      <link>https://harbour.example.org/meridale-chairman</link>
      <pubDate>Tue, 06 Oct 2026 09:30:00 GMT</pubDate>
      <description>Marcus Adeyemi has resigned as chairman of Meridale Holdings, according to a message sent to this newspaper.</description>
    </item>
    <item>
      <title>Ferry firm looks ahead</title>
      <link>https://harbour.example.org/brightwater-winter</link>
      <pubDate>Wed, 07 Oct 2026 07:15:00 GMT</pubDate>
      <description>Brightwater Ferries, founded in 1976, will run fewer sailings this winter.</description>
    </item>
  </channel>
</rss>
