<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tanks" tilewidth="16" tileheight="16" tilecount="128" columns="16">
 <image source="../sprites/tanks.png" width="256" height="128"/>
 <tile id="33">
  <animation>
   <frame tileid="33" duration="600"/>
   <frame tileid="49" duration="600"/>
  </animation>
 </tile>
 <tile id="34">
  <animation>
   <frame tileid="34" duration="600"/>
   <frame tileid="50" duration="600"/>
  </animation>
 </tile>
 <tile id="35">
  <animation>
   <frame tileid="35" duration="600"/>
   <frame tileid="51" duration="600"/>
  </animation>
 </tile>
 <tile id="36">
  <animation>
   <frame tileid="36" duration="600"/>
   <frame tileid="52" duration="600"/>
  </animation>
 </tile>
 <tile id="37">
  <animation>
   <frame tileid="37" duration="600"/>
   <frame tileid="53" duration="600"/>
  </animation>
 </tile>
 <tile id="38">
  <animation>
   <frame tileid="38" duration="600"/>
   <frame tileid="54" duration="600"/>
  </animation>
 </tile>
 <tile id="39">
  <animation>
   <frame tileid="39" duration="600"/>
   <frame tileid="55" duration="600"/>
  </animation>
 </tile>
 <tile id="40">
  <animation>
   <frame tileid="40" duration="600"/>
   <frame tileid="56" duration="600"/>
  </animation>
 </tile>
 <tile id="41">
  <animation>
   <frame tileid="41" duration="600"/>
   <frame tileid="57" duration="600"/>
  </animation>
 </tile>
 <tile id="42">
  <animation>
   <frame tileid="42" duration="600"/>
   <frame tileid="58" duration="600"/>
  </animation>
 </tile>
 <tile id="43">
  <animation>
   <frame tileid="43" duration="600"/>
   <frame tileid="59" duration="600"/>
  </animation>
 </tile>
 <tile id="44">
  <animation>
   <frame tileid="44" duration="600"/>
   <frame tileid="60" duration="600"/>
  </animation>
 </tile>
 <tile id="45">
  <animation>
   <frame tileid="45" duration="600"/>
   <frame tileid="61" duration="600"/>
  </animation>
 </tile>
 <tile id="46">
  <animation>
   <frame tileid="46" duration="600"/>
   <frame tileid="62" duration="600"/>
  </animation>
 </tile>
 <tile id="47">
  <animation>
   <frame tileid="47" duration="600"/>
   <frame tileid="63" duration="600"/>
  </animation>
 </tile>
 <tile id="64" type="brick">
  <properties>
   <property name="becomes" type="int" value="66"/>
   <property name="cost" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="65" type="brick">
  <properties>
   <property name="cost" type="int" value="4"/>
   <property name="leaves" type="int" value="10"/>
  </properties>
 </tile>
 <tile id="67" type="crate">
  <properties>
   <property name="cost" type="int" value="4"/>
   <property name="leaves" type="int" value="11"/>
  </properties>
 </tile>
 <tile id="68" type="barrel">
  <properties>
   <property name="blast" type="int" value="2"/>
   <property name="leaves" type="int" value="12"/>
  </properties>
 </tile>
</tileset>
