<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.loc.gov/standards/alto/ns-v4# http://www.loc.gov/standards/alto/v4/alto-4-4.xsd" SCHEMAVERSION="4.4">
 <Description>
  <MeasurementUnit>pixel</MeasurementUnit>
  <sourceImageInformation>
   <fileName>slip.png</fileName>
  </sourceImageInformation>
  <Processing ID="galley">
   <processingCategory>contentGeneration</processingCategory>
   <processingStepSettings>{&quot;models&quot;:&quot;2d8bb2647a030930b51215f2ffea1c21114d203747e233566b2d6eb5fbb1777d&quot;,&quot;settings&quot;:{},&quot;fingerprint&quot;:&quot;9244c69e6ae75ae2&quot;,&quot;sourceSha256&quot;:&quot;1120fea5c21c9a8c8379ee568cc6f37aefeaebfd347d0418ca56ee781d6c7af5&quot;}</processingStepSettings>
   <processingSoftware>
    <softwareName>Galley</softwareName>
    <softwareVersion>0.1.0</softwareVersion>
   </processingSoftware>
  </Processing>
 </Description>
 <Layout>
  <Page ID="p1_e0ee372dec" PHYSICAL_IMG_NR="1" PROCESSING="galley" WIDTH="700" HEIGHT="130" ACCURACY="98.81">
   <PrintSpace HPOS="0" VPOS="0" WIDTH="700" HEIGHT="130">
    <TextBlock ID="p1_e0ee372dec_b1" HPOS="141" VPOS="2" WIDTH="559" HEIGHT="128" LANG="en">
     <TextLine ID="p1_e0ee372dec_b1_l1" HPOS="142" VPOS="2" WIDTH="544" HEIGHT="38" BASELINE="142 32 323 32 505 32 686 32">
      <Shape>
       <Polygon POINTS="142 3 323 2 505 2 686 2 686 40 505 40 323 40 142 40"/>
      </Shape>
      <String ID="p1_e0ee372dec_b1_l1_w1" HPOS="142" VPOS="2" WIDTH="153" HEIGHT="38" CONTENT="Corrected" WC="1.000"/>
      <SP HPOS="295" VPOS="2" WIDTH="36"/>
      <String ID="p1_e0ee372dec_b1_l1_w2" HPOS="331" VPOS="12" WIDTH="62" HEIGHT="20" CONTENT="by" WC="1.000"/>
      <SP HPOS="393" VPOS="12" WIDTH="16"/>
      <String ID="p1_e0ee372dec_b1_l1_w3" HPOS="409" VPOS="2" WIDTH="92" HEIGHT="30" CONTENT="hand:" WC="1.000"/>
      <SP HPOS="501" VPOS="2" WIDTH="16"/>
      <String ID="p1_e0ee372dec_b1_l1_w4" HPOS="517" VPOS="2" WIDTH="87" HEIGHT="38" CONTENT="café" WC="1.000"/>
      <SP HPOS="604" VPOS="2" WIDTH="0"/>
      <String ID="p1_e0ee372dec_b1_l1_w5" HPOS="604" VPOS="2" WIDTH="41" HEIGHT="30" CONTENT="№" WC="1.000"/>
      <SP HPOS="645" VPOS="2" WIDTH="0"/>
      <String ID="p1_e0ee372dec_b1_l1_w6" HPOS="645" VPOS="2" WIDTH="41" HEIGHT="30" CONTENT="1" WC="1.000"/>
     </TextLine>
     <TextLine ID="p1_e0ee372dec_b1_l2" HPOS="141" VPOS="99" WIDTH="559" HEIGHT="31" BASELINE="141 128 328 128 514 128 700 128">
      <Shape>
       <Polygon POINTS="141 99 328 99 514 99 700 99 700 130 514 130 328 130 141 130"/>
      </Shape>
      <String ID="p1_e0ee372dec_b1_l2_w1" HPOS="141" VPOS="99" WIDTH="94" HEIGHT="31" CONTENT="asked" WC="0.990"/>
      <SP HPOS="235" VPOS="99" WIDTH="22"/>
      <String ID="p1_e0ee372dec_b1_l2_w2" HPOS="257" VPOS="99" WIDTH="51" HEIGHT="29" CONTENT="for" WC="0.991"/>
      <SP HPOS="308" VPOS="99" WIDTH="17"/>
      <String ID="p1_e0ee372dec_b1_l2_w3" HPOS="325" VPOS="110" WIDTH="16" HEIGHT="18" CONTENT="a" WC="0.992"/>
      <SP HPOS="341" VPOS="110" WIDTH="22"/>
      <String ID="p1_e0ee372dec_b1_l2_w4" HPOS="363" VPOS="99" WIDTH="116" HEIGHT="31" CONTENT="second" WC="0.990"/>
      <SP HPOS="479" VPOS="99" WIDTH="23"/>
      <String ID="p1_e0ee372dec_b1_l2_w5" HPOS="502" VPOS="101" WIDTH="70" HEIGHT="29" CONTENT="boat" WC="0.990"/>
      <SP HPOS="572" VPOS="101" WIDTH="21"/>
      <String ID="p1_e0ee372dec_b1_l2_w6" HPOS="593" VPOS="99" WIDTH="61" HEIGHT="31" CONTENT="and" WC="0.991"/>
      <SP HPOS="654" VPOS="99" WIDTH="22"/>
      <String ID="p1_e0ee372dec_b1_l2_w7" HPOS="676" VPOS="99" WIDTH="24" HEIGHT="29" CONTENT="fo" WC="0.435"/>
     </TextLine>
    </TextBlock>
   </PrintSpace>
  </Page>
 </Layout>
</alto>
